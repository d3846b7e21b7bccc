// Under the editor: what became of the last attempt, the mistakes, and the species' log.

import { byId, formatCount, make } from "./dom.js";

/** @import { Editor } from "./editor.js" */
/** @import { Mistake, Report } from "./types.js" */

export class Console {
  #editor;
  #shown = "";

  /** @param {Editor} editor */
  constructor(editor) {
    this.#editor = editor;
  }

  /**
   * @param {string} text
   * @param {boolean} isBad
   */
  say(text, isBad = false) {
    Object.assign(byId("verdict", HTMLElement), { textContent: text, className: isBad ? "error" : "" });
  }

  /**
   * @param {Report} report
   * @param {string} source What it is about. Once that is changed, its lines are no longer marked.
   */
  show({ errors = [], log = [] }, source) {
    this.#editor.mark(source === this.#editor.text ? errors : []);
    // Only news is shown, so that a mistake keeps the focus and the log its selection.
    const shown = JSON.stringify([errors.map(({ line, message }) => [line, message]), log]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    const [box, lines] = [byId("console", HTMLElement), byId("logged", HTMLElement)];
    const isAtEnd = box.scrollTop + box.clientHeight > box.scrollHeight - 8;
    byId("mistakes", HTMLElement).replaceChildren(...errors.map((error) => this.#rowOf(error)));
    lines.replaceChildren(
      ...log.map(({ tick, text }) => make("li", {}, make("span", { className: "muted" }, formatCount(tick)), text)),
    );
    if (isAtEnd) box.scrollTop = box.scrollHeight;
  }

  /**
   * @param {Mistake} mistake
   * @returns {HTMLElement}
   */
  #rowOf({ line, message }) {
    const link = line ? make("button", { onclick: () => this.#editor.goTo(line) }, `Line ${line}`) : "";
    return make("li", { className: "error" }, link, message);
  }
}
