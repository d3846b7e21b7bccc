// The theme is light or dark. It follows the system, until the user chooses one.

import { recall, remember } from "../core/storage.js";
import { byId } from "./dom.js";

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
/** @type {(() => void)[]} */
const listeners = [];

/**
 * Gives the theme that is in use.
 * @returns {"dark" | "light"}
 */
export function theme() {
  const chosen = document.documentElement.dataset.theme;
  if (chosen === "dark" || chosen === "light") return chosen;
  return prefersDark.matches ? "dark" : "light";
}

/**
 * Calls a listener when the theme changes. Canvases need this, since CSS does not recolor them.
 * @param {() => void} listener
 */
export function onThemeChange(listener) {
  listeners.push(listener);
}

function announce() {
  listeners.forEach((listener) => listener());
}

/**
 * Applies the system's theme, and follows its changes.
 * @param {string} chosen If it is "dark" or "light", that holds instead.
 */
export function followSystemTheme(chosen) {
  document.documentElement.dataset.theme = chosen;
  prefersDark.addEventListener("change", announce);
}

/** Applies the stored theme, and connects the button that switches it. */
export function setUpTheme() {
  const root = document.documentElement;
  followSystemTheme(recall("localStorage", "theme"));
  byId("theme", HTMLButtonElement).onclick = () => {
    root.dataset.theme = theme() === "dark" ? "light" : "dark";
    remember("localStorage", "theme", root.dataset.theme);
    announce();
  };
}
