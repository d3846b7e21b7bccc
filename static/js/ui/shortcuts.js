// This file has the keyboard shortcuts. Most press the same buttons that a pointer would, so none can do what the role
// forbids.

import { byId, isDisplayed } from "./dom.js";
import { isForPage } from "./focus.js";

/** @import { Board } from "../board/board.js" */
/** @import { Toolbar } from "../tools/toolbar.js" */

/** How far a key pans, in CSS pixels. */
const PAN_PX = 48;

/**
 * Listens for the shortcuts, and connects the zoom buttons and the dialogs' close buttons.
 * @param {Toolbar} toolbar
 * @param {Board} board
 */
export function setUpShortcuts(toolbar, board) {
  const press = (/** @type {string} */ id) => () => {
    const button = byId(id, HTMLButtonElement);
    // On the projector, the transport is hidden and still works.
    if ("charge" in button.dataset ? document.body.matches(".in-charge") : isDisplayed(button)) button.click();
  };
  const pan =
    (/** @type {number[]} */ ...way) =>
    () =>
      board.move((camera) => camera.pan(way.map((step) => -step * PAN_PX * devicePixelRatio)));
  /** @type {Record<string, (() => void) | undefined>} */
  const shortcuts = {
    " ": press("play"),
    ArrowLeft: press("back"),
    ArrowRight: press("step"),
    "Ctrl+z": press("undo"),
    "Ctrl+Shift+z": press("redo"),
    "Ctrl+y": press("redo"),
    b: () => toolbar.cycle(1),
    B: () => toolbar.cycle(-1),
    "[": () => toolbar.resize(-1),
    "]": () => toolbar.resize(1),
    i: press("tool-inspect"),
    m: press("tool-select"),
    t: press("tool-stamp"),
    r: press("rotate"),
    x: press("flip"),
    Escape: () => (document.body.classList.contains("present") ? press("leave-present")() : toolbar.take("brush")),
    f: () => board.fit(),
    "+": () => board.glide(2),
    "=": () => board.glide(2),
    "-": () => board.glide(1 / 2),
    w: pan(0, -1),
    a: pan(-1, 0),
    s: pan(0, 1),
    d: pan(1, 0),
    p: () => byId("present", HTMLButtonElement).click(),
    "?": () => byId("keys", HTMLDialogElement).showModal(),
  };
  for (const [id, key] of [
    ["zoom-in", "+"],
    ["zoom-out", "-"],
    ["fit", "f"],
    ["show-keys", "?"],
  ]) {
    byId(id, HTMLButtonElement).onclick = () => shortcuts[key]?.();
  }
  for (const button of document.querySelectorAll("dialog .close")) {
    button.addEventListener("click", () => button.closest("dialog")?.close());
  }
  for (let digit = 1; digit <= 9; digit++) shortcuts[digit] = () => toolbar.pick(digit - 1);

  addEventListener("keydown", (event) => {
    const shortcut = shortcuts[shortcutOf(event)];
    if (!shortcut || event.altKey || !isForPage(event)) return;
    event.preventDefault();
    shortcut();
  });
}

/**
 * Names a key press, as in "Ctrl+Shift+z". A Mac's Command counts as Ctrl.
 * @param {KeyboardEvent} event
 * @returns {string}
 */
export function shortcutOf({ key, ctrlKey, metaKey, shiftKey }) {
  return ctrlKey || metaKey ? `Ctrl+${shiftKey ? "Shift+" : ""}${key.toLowerCase()}` : key;
}
