// Keyboard shortcuts. They press the same buttons that a pointer would, and so none that the role hides.

import { byId } from "./dom.js";

/** @import { Dock } from "./dock.js" */

/** @param {Dock} dock */
export function setUpKeys(dock) {
  const press = (/** @type {string} */ id) => () => {
    const button = byId(id, HTMLButtonElement);
    if (button.checkVisibility()) button.click();
  };
  /** @type {Record<string, (() => void) | undefined>} */
  const shortcuts = {
    " ": press("play"),
    ArrowLeft: press("back"),
    ArrowRight: press("step"),
    "Ctrl+z": press("undo"),
    "Ctrl+Shift+z": press("redo"),
    "Ctrl+y": press("redo"),
    b: () => dock.cycle(1),
    B: () => dock.cycle(-1),
  };
  for (let digit = 1; digit <= 9; digit++) shortcuts[digit] = () => dock.pick(digit - 1);

  addEventListener("keydown", (event) => {
    const shortcut = shortcuts[nameOf(event)];
    if (!shortcut || event.altKey || belongsToFocus(event)) return;
    event.preventDefault();
    shortcut();
  });
  releaseAfterPointer();
}

/**
 * @param {KeyboardEvent} event
 * @returns {string}
 */
function nameOf({ key, ctrlKey, metaKey, shiftKey }) {
  return ctrlKey || metaKey ? `Ctrl+${shiftKey ? "Shift+" : ""}${key.toLowerCase()}` : key;
}

/**
 * @param {KeyboardEvent} event
 * @returns {boolean}
 */
function belongsToFocus({ target, key, ctrlKey, metaKey }) {
  if (!(target instanceof Element)) return false;
  if (ctrlKey || metaKey) return Boolean(target.closest("dialog, input:not([type=range], [type=checkbox])"));
  return Boolean(target.closest(key === " " ? "input, select, dialog, button" : "input, select, dialog"));
}

/** A control that the pointer has used lets go of the keys, so that Space plays instead of pressing it again. */
function releaseAfterPointer() {
  /** @type {Element | null | undefined} */
  let pointed;
  const release = (/** @type {string} */ kinds) => {
    if (!(pointed instanceof HTMLElement && pointed.matches(kinds))) return;
    pointed.blur();
    pointed = undefined;
  };
  addEventListener("pointerdown", ({ target }) => {
    pointed = target instanceof Element ? target.closest("button, input, select") : undefined;
  });
  addEventListener("click", () => release("button, [type=range], [type=checkbox]"));
  addEventListener("change", () => release("header select"));
}
