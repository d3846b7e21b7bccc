// The output pane lies under the editor.

import { byId, formatCount, make, setText } from "../ui/dom.js";

/** @import { Mistake } from "../core/server-types.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Outcome } from "./outcome.js" */

/**
 * An OutputPane shows a status line, the mistakes and the log. It also marks the mistakes' lines in the
 * editor.
 */
export class OutputPane {
  #editor;
  #prefix;
  #shown = "";

  /**
   * @param {Editor} editor
   * @param {string} prefix Of its elements' ids.
   */
  constructor(editor, prefix = "") {
    this.#prefix = prefix;
    this.#editor = editor;
  }

  /** @param {Outcome} outcome Its lines are marked as long as the editor has the code that it is about. */
  show({ line, isBad, report: { errors = [], log = [] }, source }) {
    const part = (/** @type {string} */ id) => byId(this.#prefix + id, HTMLElement);
    const verdict = part("verdict");
    setText(verdict, line);
    verdict.classList.toggle("error", isBad);
    this.#editor.mark(source === this.#editor.text ? errors : []);
    // Only news is shown, so that a mistake keeps the focus and the log its selection.
    const shown = JSON.stringify([errors.map(({ line, message }) => [line, message]), log]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    const [box, lines] = [part("console"), part("logged")];
    const isAtEnd = box.scrollTop + box.clientHeight > box.scrollHeight - 8;
    part("mistakes").replaceChildren(...errors.map((error) => this.#rowOf(error)));
    lines.replaceChildren(
      ...log.map(({ tick, text }) => make("li", {}, make("span", { className: "muted" }, formatCount(tick)), text)),
    );
    box.hidden = !log.length;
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
