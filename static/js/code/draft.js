// The draft is the species that is being written: its name and its source.

import { request, speciesRoute } from "../core/api.js";
import { tidyName } from "../core/names.js";
import { player } from "../sharing/access.js";
import { byId, fillMenu, formatTime } from "../ui/dom.js";
import { ask, toast } from "../ui/messages.js";
import { Author, labelOf } from "./authors.js";
import { Editor } from "./editor.js";
import { languageOf, LANGUAGES } from "./language.js";
import { ServerCopy } from "./server-copy.js";

/** @import { Species } from "../core/types.js" */
/** @import { World } from "../core/world.js" */
/** @import { Code, Occasion, Version } from "./authors.js" */
/** @import { Language } from "./language.js" */

const STARTER = "Starter";

/**
 * A Draft fills the editor, and stores every change under its author. It keeps the old text as a version whenever an
 * example or a file replaces it, so that no work is lost.
 */
export class Draft {
  editor = new Editor();
  /** Called when the name or the text has changed. */
  onChange = () => {};
  /** Called when other code has taken the text's place. */
  onReplace = () => {};
  #name = byId("species-name", HTMLInputElement);
  /** @type {Code[]} Of both languages. */
  #examples = [];
  /** @type {string | undefined} The model that the examples are for. */
  #model;
  /** @type {Author | undefined} Those who share a computer each have their own code. */
  #author;
  /** @type {ServerCopy | undefined} Only a player with a name has one. */
  #serverCopy;
  /** @type {Promise<void> | undefined} */
  #loading;
  /** @type {Map<string, string>} The species' name for each text that came or went with one, for Ctrl+Z. */
  #names = new Map();

  constructor() {
    this.editor.onChange = this.#name.oninput = () => this.#save();
    this.editor.onOverwrite = () => this.#keepText();
    this.editor.onUndo = () => (this.#name.value = this.#names.get(this.editor.text) ?? this.#name.value);
    this.editor.onLanguage = () => this.#showLanguage();
    // Another tab may have stored its own draft over this one.
    addEventListener("pagehide", () => this.#author?.draft?.source === this.editor.text || this.#keepText());
  }

  /** The species' name. */
  get name() {
    return tidyName(this.#name.value) || this.#name.placeholder;
  }

  /** Lets the species go by its author's name. */
  forgetName() {
    this.#name.value = "";
    this.#save();
  }

  /** @returns {Code} */
  get #code() {
    return { name: this.#name.value, source: this.editor.text };
  }

  #save() {
    if (this.#author) this.#author.draft = this.#code;
    void this.#serverCopy?.sync();
    this.onChange();
  }

  /**
   * Shows the draft of whoever uses the page now, unless it is there already.
   * @param {World} world
   */
  async open(world) {
    const author = Author.current();
    if (author.id !== this.#author?.id) this.#loading = this.#load(author, world);
    else if (!this.#loading && world.heading?.description.model !== this.#model)
      this.#loading = this.#changeGame(world);
    await this.#loading?.finally(() => (this.#loading = undefined));
  }

  /**
   * @param {Author} author
   * @param {World} world
   */
  async #load(author, world) {
    this.#show(author.draft ?? { name: "", source: "" });
    await this.#become(author);
    await Promise.all([this.#fetchExamples(world), this.#serverCopy?.fetched]);
    if (author.draft) return;
    const first = author.versions[0] ?? (await this.#firstCode(world));
    if (!this.editor.text) this.#show(first);
  }

  /** @param {World} world */
  async #fetchExamples({ heading }) {
    this.#examples = await request("GET", `api/examples?model=${heading?.description.model ?? "critters"}`);
    this.#model = heading?.description.model;
    this.#listExamples();
  }

  /** Fits the examples and the reference beside the editor to its language. */
  #showLanguage() {
    byId("code-pane", HTMLElement).dataset.language = this.editor.language;
    this.#listExamples();
  }

  /** Offers the examples in the editor's language, and last the other language's starter, which leads to the rest. */
  #listExamples() {
    const { language } = this.editor;
    const other = language === "java" ? "javascript" : "java";
    const way = { name: `${STARTER} in ${LANGUAGES[other].title}`, source: this.#starterIn(other) };
    const offered = [...this.#examplesIn(language), ...(way.source ? [way] : [])];
    const choices = offered.map(({ name, source }) => ({ label: name, pick: () => this.replace(source, name) }));
    fillMenu("examples", choices);
  }

  /**
   * @param {Language} language
   * @returns {Code[]}
   */
  #examplesIn(language) {
    return this.#examples.filter(({ source }) => (languageOf(source) ?? "javascript") === language);
  }

  /**
   * Offers the examples of another game. A starter that nobody has changed gives way to that game's.
   * @param {World} world
   */
  async #changeGame(world) {
    const { language } = this.editor;
    const before = this.#starterIn(language);
    await this.#fetchExamples(world);
    if (this.editor.text === before) this.#show({ ...this.#code, source: this.#starterIn(language) });
  }

  /**
   * @param {Language} language
   * @returns {string}
   */
  #starterIn(language) {
    return this.#examplesIn(language).find(({ name }) => name === STARTER)?.source ?? "";
  }

  /**
   * What to start from with no code in this browser: the author's species in the world, or else the starter in Java.
   * @param {World} world
   * @returns {Promise<Code>}
   */
  async #firstCode(world) {
    /** @type {Species[]} */
    const all = await world.get("species");
    const own = all.find(({ owner }) => owner && owner === player());
    if (own) return { name: own.name, source: await world.get(speciesRoute(own.name)) };
    return { name: "", source: this.#starterIn("java") };
  }

  /** @param {Code} code */
  #show({ name, source }) {
    [this.#name.value, this.editor.text] = [name, source];
  }

  /** @param {Author} author */
  async #become(author) {
    this.#author = author;
    this.#serverCopy = player() ? new ServerCopy(author, () => this.#showStored(author)) : undefined;
    this.#name.placeholder = player() || "Mine";
    this.#listVersions();
    const namesake = player() ? author.claim(player()) : undefined;
    if (!namesake) return;
    const text = `This browser has code that someone called ${player()} wrote under another key.`;
    if (!(await ask("Is it yours?", text, ["It is mine"], "It is not mine"))) return;
    const unsent = namesake.isDraftSent ? undefined : namesake.draft;
    await this.#serverCopy?.fetched;
    author.takeOver(namesake);
    // The server's draft is older than one that never reached it.
    if (unsent) this.#write(unsent);
    this.#listVersions();
  }

  /** @param {Author} author Their stored code may have changed, but not by their typing. */
  #showStored(author) {
    const { draft } = author;
    if (author !== this.#author) return;
    if (draft && (draft.source !== this.editor.text || draft.name !== this.#name.value)) this.#show(draft);
    this.#listVersions();
  }

  /**
   * Shows the code of a player who has just come back. What they wrote before that goes among their versions.
   * @param {World} world
   */
  async resume(world) {
    Author.current().takeOver(Author.guest());
    await this.open(world);
    this.#listVersions();
  }

  /** Files the code under its author, who has just given their name. */
  async adopt() {
    const [guest, author] = [this.#author, Author.current()];
    if (guest) {
      guest.draft = undefined;
      author.takeOver(guest);
    }
    author.draft = this.#code;
    await this.#become(author);
  }

  /** Removes all of this author's code from the browser. */
  erase() {
    this.#show({ name: "", source: "" });
    this.#author?.erase();
  }

  /**
   * Keeps the text as a version, unless it is empty or an example. Those would only push the author's own work out.
   * @param {Occasion} occasion
   */
  addVersion(occasion) {
    if (!this.#isOwnWork()) return;
    this.#author?.addVersion(this.#code, occasion);
    void this.#serverCopy?.sync();
    this.#listVersions();
  }

  /** @returns {boolean} */
  #isOwnWork() {
    const { text } = this.editor;
    return text.trim() !== "" && !this.#examples.some(({ source }) => source === text);
  }

  /** Makes sure that the text is among the versions. One that is stays in its place, so that browsing moves none. */
  #keepText() {
    if (!this.#author?.versions.some(({ source }) => source === this.editor.text)) this.addVersion("Written");
  }

  #listVersions() {
    const choiceOf = (/** @type {Version} */ version) => ({
      label: labelOf(version),
      pick: () => this.replace(version.source, `the version of ${formatTime(version.time)}`, version.name),
    });
    fillMenu("versions", this.#author?.versions.map(choiceOf) ?? []);
  }

  /**
   * Puts another source in the editor. Ctrl+Z, a toast and the versions each bring back what was there.
   * @param {string} source
   * @param {string} title What the toast calls it.
   * @param {string} name The species' name, if that changes too.
   */
  replace(source, title, name = this.#name.value) {
    const [before, isOwnWork] = [this.#code, this.#isOwnWork()];
    this.#write({ name, source });
    if (!isOwnWork || before.source === this.editor.text) return;
    toast(`Opened ${title}. What was there is under Versions.`, "note", "draft", [
      "Put it back",
      () => this.#write(before),
    ]);
  }

  /** @param {Code} code */
  #write({ name, source }) {
    const before = this.#code;
    this.#keepText();
    this.#name.value = name;
    this.editor.replace(source);
    this.onReplace();
    if (name !== before.name) this.#names.set(before.source, before.name).set(this.editor.text, name);
    this.#save();
  }
}
