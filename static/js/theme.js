// Light or dark: the system's choice, until the user makes one.

import { byId } from "./dom.js";

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
/** @type {(() => void)[]} */
const listeners = [];

/** @returns {"dark" | "light"} */
export function theme() {
  const chosen = document.documentElement.dataset.theme;
  if (chosen === "dark" || chosen === "light") return chosen;
  return prefersDark.matches ? "dark" : "light";
}

/** @param {() => void} listener */
export function onThemeChange(listener) {
  listeners.push(listener);
}

export function setUpTheme() {
  const announce = () => listeners.forEach((listener) => listener());
  const root = document.documentElement;
  root.dataset.theme = storage()?.getItem("theme") ?? "";
  prefersDark.addEventListener("change", announce);
  byId("theme", HTMLButtonElement).onclick = () => {
    root.dataset.theme = theme() === "dark" ? "light" : "dark";
    storage()?.setItem("theme", root.dataset.theme);
    announce();
  };
}

/** @returns {Storage | undefined} Nothing, where the browser is set to keep no data. */
function storage() {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}
