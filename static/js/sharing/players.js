// This file is the Class tab's list of players.

import { request } from "../core/api.js";
import { groupBy } from "../core/group-by.js";
import { byId, copy, counted, fillMenu, formatCount, make } from "../ui/dom.js";
import { ask, toast } from "../ui/messages.js";
import { RowList } from "../ui/rows.js";

/** @import { Player } from "../core/types.js" */
/** @import { World } from "../core/world.js" */
/** @import { Choice } from "../ui/dom.js" */
/** @import { Row } from "../ui/rows.js" */
/** @import { Trash } from "../worlds/trash.js" */

/**
 * Players lists those who have a personal key. The host can give one a new key, remove one, or clear many with all that
 * they have made.
 */
export class Players {
  #world;
  #trash;
  #list;
  #clear = byId("clear-players", HTMLButtonElement);
  /** @type {Player[]} In the order of joining. */
  #players = [];
  /** @type {Map<string, HTMLInputElement>} By name. */
  #checkboxes = new Map();

  /**
   * @param {World} world
   * @param {Trash} trash
   * @param {(action: () => unknown) => void} run
   */
  constructor(world, trash, run) {
    this.#world = world;
    this.#trash = trash;
    this.#list = new RowList(byId("players", HTMLElement), run);
    this.#clear.onclick = () => run(() => this.#clearSelected());
    byId("copy-personal", HTMLButtonElement).onclick = () => copy(byId("personal-link", HTMLInputElement));
  }

  async refresh() {
    /** @type {Player[]} */
    const players = await request("GET", "api/players");
    if (JSON.stringify(players) === JSON.stringify(this.#players)) return;
    this.#players = players;
    this.#checkboxes = new Map(players.map(({ name }) => [name, this.#checkboxOf(name)]));
    this.#list.show(players.map((player) => this.#rowOf(player)));
    fillMenu("select-players", players.length ? this.#selections() : []);
    this.#showCount();
  }

  /**
   * @param {string} name
   * @returns {HTMLInputElement}
   */
  #checkboxOf(name) {
    return this.#checkboxes.get(name) ?? make("input", { type: "checkbox", onchange: () => this.#showCount() });
  }

  /**
   * @param {Player} player
   * @returns {Row}
   */
  #rowOf({ name, address }) {
    const actions = { "New key": () => replaceKey(name, this.#world), Remove: () => remove(name) };
    return {
      key: name,
      title: name,
      details: address ? `from ${address}` : "",
      actions,
      checkbox: this.#checkboxOf(name),
    };
  }

  /** @returns {Choice[]} The ways to select many at once. A flood of sign-ups has one address, or begins at some point. */
  #selections() {
    const all = this.#players;
    const choice = (/** @type {string} */ label, /** @type {Player[]} */ players) => ({
      label: `${label} (${formatCount(players.length)})`,
      pick: () => this.#select(players),
    });
    const byAddress = [...groupBy(all, ({ address }) => address)].filter(([address]) => address);
    return [
      choice("Everyone", all),
      { label: "Nobody", pick: () => this.#select([]) },
      ...byAddress.map(([address, players]) => choice(`All from ${address}`, players)),
      ...all.slice(0, -1).map(({ name }, place) => choice(`All who joined after ${name}`, all.slice(place + 1))),
    ];
  }

  /** @param {Player[]} players */
  #select(players) {
    const names = new Set(players.map(({ name }) => name));
    for (const [name, checkbox] of this.#checkboxes) checkbox.checked = names.has(name);
    this.#showCount();
  }

  /** @returns {string[]} */
  get #selected() {
    return [...this.#checkboxes].filter(([, checkbox]) => checkbox.checked).map(([name]) => name);
  }

  #showCount() {
    const { length } = this.#selected;
    Object.assign(this.#clear, { hidden: !length, textContent: `Clear ${counted(length, "player")}` });
  }

  async #clearSelected() {
    const names = this.#selected;
    const text = "Their keys stop working. Their species in all worlds, and their practice worlds, go to the trash.";
    if (!(await ask(`Clear ${counted(names.length, "player")}?`, text, ["Clear them"]))) return;
    const { players, species, worlds } = await request("DELETE", "api/players", { names });
    const trashed = `${formatCount(species)} species and ${counted(worlds, "practice world")}`;
    toast(`Removed ${counted(players, "player")}. ${trashed} went to the trash.`, "note", "players", [
      "Open the trash",
      () => this.#trash.open(),
    ]);
  }
}

/**
 * @param {string} name
 * @returns {string}
 */
function playerUrl(name) {
  return `api/players/${encodeURIComponent(name)}`;
}

/** @param {string} name */
async function remove(name) {
  const text = "Their key stops working, and the name is free again. Their species and their practice world stay.";
  if (await ask(`Remove the player ${name}?`, text, ["Remove"])) await request("DELETE", playerUrl(name));
}

/**
 * @param {string} name
 * @param {World} world The link opens it, or the class's world if this one is for practice.
 */
async function replaceKey(name, world) {
  if (!(await ask(`Give ${name} a new key?`, "The old one stops working.", ["New key"]))) return;
  const [{ key }, [{ page }]] = await Promise.all([
    request("POST", `${playerUrl(name)}/key`),
    request("GET", "api/invitations"),
  ]);
  byId("personal-title", HTMLElement).textContent = `The link for ${name}`;
  const query = world.sharedName && `?${new URLSearchParams({ world: world.sharedName })}`;
  byId("personal-link", HTMLInputElement).value = `${page}${query}#key=${key}`;
  byId("personal", HTMLDialogElement).showModal();
}
