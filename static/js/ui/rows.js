// This file is the list that species, players and the trash are all shown in.

import { make, setText, syncChildren } from "./dom.js";
import { unlessBusy } from "./presses.js";

/**
 * @typedef {object} Row
 * @property {string | number} key What tells it from the others.
 * @property {string} title
 * @property {string} details
 * @property {Record<string, () => unknown>} actions By their buttons' labels.
 * @property {HTMLInputElement} [checkbox] It stands before the title.
 */

/**
 * A RowList shows rows that have a title, a line of details and some buttons. It keeps the rows that have not changed,
 * so that a refresh takes away no focus.
 */
export class RowList {
  #list;
  #run;

  /**
   * @param {HTMLElement} list
   * @param {(action: () => unknown) => unknown} run Carries out a button's action, and deals with its outcome.
   */
  constructor(list, run) {
    this.#list = list;
    this.#run = run;
  }

  /** @param {Row[]} rows */
  show(rows) {
    const keyOf = (/** @type {Row} */ row) => [row.key, Object.keys(row.actions)];
    syncChildren(this.#list, rows, keyOf, (row) => this.#itemOf(row));
    this.#list.querySelectorAll("small").forEach((details, place) => setText(details, rows[place].details));
  }

  /**
   * @param {Row} row
   * @returns {HTMLLIElement}
   */
  #itemOf({ title, actions, checkbox }) {
    const name = make("b", { title }, title);
    const buttons = Object.entries(actions).map(([label, action]) =>
      make(
        "button",
        { className: "quiet", "aria-label": `${label}: ${title}`, onclick: unlessBusy(() => this.#run(action)) },
        label,
      ),
    );
    const details = make("small", { className: "muted" });
    return make("li", {}, checkbox ? make("label", {}, checkbox, name) : name, ...buttons, details);
  }
}
