// This file decides who gets a key press: a dialog, the focused control, or the page's shortcuts.
//
// A browser leaves the focus on whatever was clicked last. Space would then press that button again, and F would pick
// Fredkin from the list of rules. So a control that takes no text gets key presses only if the keyboard has led to it.

const TEXT_FIELDS = "textarea, input:not([type=range], [type=checkbox], [type=radio])";
const CONTROLS = "button, select, [type=range], [type=checkbox], [readonly]";
/** The keys that operate a control, besides those that type a character. */
const OPERATING_KEYS = /^(Arrow\w+|Page\w+|Home|End|Enter)$/;

/** @type {WeakSet<Element>} The controls that were last reached by a pointer. */
const clicked = new WeakSet();
/** @type {EventTarget | null} The field that has text which was not entered yet. */
let typedInto = null;

/** Starts to track which controls were reached by a pointer, and which field is being typed into. */
export function setUpFocus() {
  addEventListener("pointerdown", noteClick, true);
  addEventListener("keydown", releaseClicked, true);
  addEventListener("keyup", ({ key, target }) => key === "Tab" && target instanceof Element && clicked.delete(target));
  addEventListener("input", ({ target }) => (typedInto = target));
  addEventListener("change", () => (typedInto = null));
}

/** @param {PointerEvent} event */
function noteClick({ target }) {
  if (!(target instanceof Element)) return;
  const control = target.closest(CONTROLS) ?? target.closest("label")?.control;
  if (control?.matches(CONTROLS)) clicked.add(control);
}

/**
 * Takes the focus from a clicked control before a key can operate it.
 * @param {KeyboardEvent} event
 */
function releaseClicked(event) {
  const { target, key, ctrlKey, metaKey, altKey } = event;
  if (!(target instanceof HTMLElement) || !clicked.has(target) || ctrlKey || metaKey || altKey) return;
  if (key.length > 1 && !OPERATING_KEYS.test(key)) return;
  // Most browsers give an open list its keys without asking the page. The others must go on doing so.
  // Inside `:is()`, a selector that the browser does not know matches nothing.
  if (target.matches("select:is(:open)")) return;
  event.preventDefault();
  target.blur();
}

/**
 * Tells whether a dialog covers the page, which then takes no key and no paste.
 * @returns {boolean}
 */
export function isDialogOpen() {
  return Boolean(document.querySelector("dialog[open]"));
}

/**
 * Tells whether the focus is in a field that takes text.
 * @returns {boolean}
 */
export function isTyping() {
  return Boolean(document.activeElement?.matches(`:is(${TEXT_FIELDS}):not([readonly])`));
}

/**
 * Tells whether a key press is the page's, and not a dialog's or a control's.
 * @param {KeyboardEvent} event
 * @returns {boolean}
 */
export function isForPage({ target, key, ctrlKey, metaKey }) {
  if (isDialogOpen()) return false;
  if (!(target instanceof Element) || clicked.has(target)) return true;
  // Once a parameter has been entered, it is the world's change that Ctrl+Z should take back.
  if (ctrlKey || metaKey) return !isTyping() || (target !== typedInto && Boolean(target.closest(".field")));
  if (target.matches("button, [type=checkbox]")) return key !== " ";
  return !target.matches("input, textarea, select");
}
