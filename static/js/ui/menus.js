// A menu is a `.menu` that floats over the page, and is opened by the button that names it in `data-menu`. One is open
// at a time. Escape closes it, and so does a press or the focus going anywhere else.

import { byId, isDisplayed } from "./dom.js";

const FOCUSABLE = "a[href], button:enabled, input:enabled, select:enabled, [tabindex='0']";

/** @type {{menu: HTMLElement, button: HTMLElement, focusedBefore: Element | null} | undefined} */
let current;

/** Connects every menu to its button. */
export function setUpMenus() {
  for (const button of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-menu]"))) {
    const menu = byId(button.dataset.menu ?? "", HTMLElement);
    menu.tabIndex = -1;
    button.setAttribute("aria-controls", menu.id);
    button.setAttribute("aria-expanded", "false");
    button.addEventListener("click", () => (current?.menu === menu ? closeMenu() : openMenu(menu, button)));
  }
  // Not `click`, which iOS sends only for a tap on something that looks clickable.
  document.addEventListener("pointerdown", closeIfOutside, true);
  document.addEventListener("focusin", closeIfOutside);
  document.addEventListener("keydown", onKey, true);
}

/**
 * @param {HTMLElement} menu
 * @param {HTMLElement} button
 */
function openMenu(menu, button) {
  closeMenu();
  current = { menu, button, focusedBefore: document.activeElement };
  menu.hidden = false;
  button.setAttribute("aria-expanded", "true");
  menu.focus();
}

/** Closes the open menu, if there is one. If the focus is in it, that goes back to where it was. */
export function closeMenu() {
  if (!current) return;
  const { menu, button, focusedBefore } = current;
  current = undefined;
  if (menu.contains(document.activeElement) && focusedBefore instanceof HTMLElement) focusedBefore.focus();
  menu.hidden = true;
  button.setAttribute("aria-expanded", "false");
}

/** @param {Event} event */
function closeIfOutside({ target }) {
  if (!current || !(target instanceof Node)) return;
  if (!current.menu.contains(target) && !current.button.contains(target)) closeMenu();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (!current) return;
  if (event.key === "Escape") {
    event.stopPropagation();
    closeMenu();
  } else if (event.key === "Tab" && leavesMenu(current.menu, event)) {
    // For Tab, a menu comes right after its button.
    current.button.focus();
    closeMenu();
    if (event.shiftKey) event.preventDefault();
  }
}

/**
 * Tells whether a press of Tab goes past either end of a menu.
 * @param {HTMLElement} menu
 * @param {KeyboardEvent} event
 * @returns {boolean}
 */
function leavesMenu(menu, { target, shiftKey }) {
  const stops = [...menu.querySelectorAll(FOCUSABLE)].filter(isDisplayed);
  return shiftKey ? target === menu || target === stops[0] : target === stops.at(-1);
}
