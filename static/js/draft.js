// What is in the editor, kept across reloads, and the ways to start from something else.

import { player } from "./access.js";
import { request } from "./api.js";
import { byId, make } from "./dom.js";
import { Editor } from "./editor.js";
import { ask, complain } from "./messages.js";
import { HERE, recall, remember } from "./storage.js";

/** @import { Species } from "./types.js" */
/** @import { World } from "./world.js" */

export class Draft {
  editor = new Editor();
  #name = byId("species-name", HTMLInputElement);
  /** @type {{name: string, source: string}[]} */
  #examples = [];
  /** @type {string | undefined} Those who share a computer each have their own. */
  #author;
  /** It is an example, or the server has it, so replacing it loses nothing. */
  #keptElsewhere = "";

  constructor() {
    this.editor.onChange = this.#name.oninput = () => this.#keep();
    const menu = byId("examples", HTMLSelectElement);
    menu.onchange = () => {
      const example = this.#examples.find(({ name }) => name === menu.value);
      menu.selectedIndex = 0;
      if (example) this.replace(example.source, example.name).catch(complain);
    };
  }

  /** The species' name. */
  get name() {
    return this.#name.value.trim() || this.#name.placeholder;
  }

  set name(name) {
    this.#name.value = name;
    this.#keep();
  }

  #keep() {
    remember("localStorage", `draft ${HERE} ${this.#author}`, JSON.stringify([this.#name.value, this.editor.text]));
  }

  /** @param {World} world With no draft in this browser, it starts from the author's species there. */
  async open(world) {
    if (this.#author === player()) return;
    this.#become(player());
    const [name = "", source] = JSON.parse(recall("localStorage", `draft ${HERE} ${this.#author}`) || "[]");
    [this.#name.value, this.editor.text] = [name, source ?? ""];
    this.#examples = await request("GET", "api/examples");
    const menu = byId("examples", HTMLSelectElement);
    menu.replaceChildren(menu.options[0], ...this.#examples.map(({ name }) => make("option", {}, name)));
    if (source !== undefined) return;
    /** @type {Species[]} */
    const all = await world.get("species");
    const own = all.find(({ owner }) => owner && owner === player());
    const starter = this.#examples.find(({ name }) => name === "Starter")?.source ?? "";
    const first = own ? await world.get(`species/${own.name}`) : starter;
    if (!this.editor.text) [this.#name.value, this.editor.text, this.#keptElsewhere] = [own?.name ?? "", first, first];
  }

  /** @param {string} author */
  #become(author) {
    this.#author = author;
    this.#name.placeholder = author || "Mine";
  }

  /** Its author has just given their name. */
  adopt() {
    remember("localStorage", `draft ${HERE} ${this.#author}`, "");
    this.#become(player());
    this.#keep();
  }

  /** @param {string} source */
  markAsEntered(source) {
    this.#keptElsewhere = source;
  }

  /**
   * @param {string} source
   * @param {string} title
   * @returns {Promise<boolean>} False if the author would rather keep what is there.
   */
  async replace(source, title) {
    const safe = ["", source, this.#keptElsewhere, ...this.#examples.map((example) => example.source)];
    const text = "What you have written since you last entered it is replaced.";
    if (!safe.includes(this.editor.text) && !(await ask(`Open ${title}?`, text, ["Replace"]))) return false;
    this.editor.text = this.#keptElsewhere = source;
    this.#keep();
    return true;
  }
}
