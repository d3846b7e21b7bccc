// Keyboard shortcuts. They press the same buttons that a pointer would.

import { byId } from "./dom.js";

/** @import { Dock } from "./dock.js" */

/** @param {Dock} dock */
export function setUpKeys(dock) {
  const press = (/** @type {string} */ id) => () => byId(id, HTMLButtonElement).click();
  /** @type {Record<string, (() => void) | undefined>} */
  const shortcuts = {
    " ": press("play"),
    ArrowRight: press("step"),
    b: () => dock.cycle(1),
    B: () => dock.cycle(-1),
  };
  for (let digit = 1; digit <= 9; digit++) shortcuts[digit] = () => dock.pick(digit - 1);

  addEventListener("keydown", (event) => {
    const shortcut = shortcuts[event.ctrlKey || event.metaKey ? `Ctrl+${event.key.toLowerCase()}` : event.key];
    if (!shortcut || event.altKey || belongsToFocus(event)) return;
    event.preventDefault();
    shortcut();
  });
  // A clicked control lets go of the keys, so that Space plays instead of pressing it again.
  addEventListener("click", ({ target, detail }) => {
    if (detail && target instanceof Element) /** @type {HTMLElement | null} */ (target.closest(CLICKED))?.blur();
  });
}

const CLICKED = "button, [type=range], [type=checkbox]";

/**
 * @param {KeyboardEvent} event
 * @returns {boolean}
 */
function belongsToFocus({ target, key }) {
  if (!(target instanceof Element)) return false;
  return Boolean(target.closest(key === " " ? "input, select, dialog, button" : "input, select, dialog"));
}
