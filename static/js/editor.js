// A code editor: a real text field, so that typing, undo and screen readers work, over a colored copy of its text.

import { byId, make } from "./dom.js";
import { highlight } from "./highlight.js";

/** @import { Mistake } from "./types.js" */

const INDENT = "  ";

export class Editor {
  onChange = () => {};
  #field = byId("source", HTMLTextAreaElement);
  #copy = byId("colored", HTMLElement);
  /** @type {string[]} What each line of the copy shows, so that only changed ones are made again. */
  #shown = [];
  /** @type {Mistake[]} */
  #mistakes = [];
  /** Tab indents, and so after Esc it must lead out. */
  #isLeaving = false;

  constructor() {
    this.#field.oninput = () => {
      this.mark([]);
      this.onChange();
    };
    this.#field.onkeydown = (event) => {
      if (!event.isComposing && !event.ctrlKey && !event.metaKey && this.#indent(event)) event.preventDefault();
      if (event.key !== "Shift") this.#isLeaving = event.key === "Escape";
    };
    // It is as large as its text, but a browser may scroll it before it has grown.
    this.#field.onscroll = () => this.#field.scrollTo(0, 0);
  }

  get text() {
    return this.#field.value;
  }

  set text(text) {
    this.#field.value = text;
    this.#field.setSelectionRange(0, 0);
    byId("editor", HTMLElement).scrollTo(0, 0);
    this.mark([]);
  }

  /** @param {Mistake[]} mistakes They are shown until the next change. */
  mark(mistakes) {
    this.#mistakes = mistakes;
    const lines = highlight(this.text);
    while (this.#copy.children.length > lines.length) this.#copy.lastElementChild?.remove();
    this.#shown = lines.map((pieces, place) => this.#paint(pieces, place));
  }

  /**
   * @param {import("./highlight.js").Piece[]} pieces
   * @param {number} place
   * @returns {string} What the line now shows.
   */
  #paint(pieces, place) {
    const message = this.#mistakes.find(({ line }) => line === place + 1)?.message;
    const shown = JSON.stringify([pieces, message]);
    if (shown === this.#shown[place]) return shown;
    const row = this.#copy.children[place] ?? this.#copy.appendChild(make("div"));
    row.className = message ? "wrong" : "";
    row.replaceChildren(...pieces.map(([className, text]) => (className ? make("span", { className }, text) : text)));
    if (message) row.append(make("em", {}, message));
    return shown;
  }

  /** @param {number} line Counted from 1. */
  goTo(line) {
    const end = this.text.split("\n").slice(0, line).join("\n").length;
    this.#field.setSelectionRange(end, end);
    this.#field.focus({ preventScroll: true });
    this.#copy.children[line - 1]?.scrollIntoView({ block: "center", inline: "start" });
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {boolean} Whether the key was dealt with.
   */
  #indent({ key, shiftKey }) {
    const { selectionStart: start, selectionEnd: end, value } = this.#field;
    const lineStart = start && value.lastIndexOf("\n", start - 1) + 1;
    const before = value.slice(lineStart, start);
    const margin = /^\s*/.exec(before)?.[0] ?? "";
    if (key === "Enter") {
      const opens = /[{[(]\s*$/.test(before);
      const inner = `\n${margin}${opens ? INDENT : ""}`;
      this.#write(start, end, opens && /^[}\])]/.test(value.slice(end, end + 1)) ? `${inner}\n${margin}` : inner);
      this.#field.setSelectionRange(start + inner.length, start + inner.length);
    } else if (key === "}" && before === margin && before.endsWith(INDENT)) {
      this.#write(start - INDENT.length, end, key);
    } else if (key === "Tab" && !this.#isLeaving) {
      if (start === end && !shiftKey) this.#write(start, end, INDENT);
      else this.#shift(lineStart, Math.max(end, lineStart + margin.length), shiftKey);
    } else return false;
    return true;
  }

  /**
   * Indents whole lines, or takes their indent back.
   * @param {number} start
   * @param {number} end
   * @param {boolean} isBack
   */
  #shift(start, end, isBack) {
    const old = this.text.slice(start, end);
    const lines = isBack ? old.replace(/^( {1,2}|\t)/gm, "") : old.replace(/^(?=.)/gm, INDENT);
    const hadSelection = this.#field.selectionStart < this.#field.selectionEnd;
    if (lines !== old) this.#write(start, end, lines);
    if (hadSelection) this.#field.setSelectionRange(start, start + lines.length);
  }

  /**
   * As if it were typed: no newer way lets Ctrl+Z take it back.
   * @param {number} start
   * @param {number} end
   * @param {string} text
   */
  #write(start, end, text) {
    this.#field.setSelectionRange(start, end);
    document.execCommand(text ? "insertText" : "delete", false, text);
  }
}
