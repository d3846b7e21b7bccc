// The side panel's tabs, and on a phone the sheet that holds them.

import { byId } from "./dom.js";

const TABS = ["rules", "inspect"];

/** @param {string} name */
export function showTab(name) {
  for (const other of TABS) {
    byId(`tab-${other}`, HTMLElement).ariaPressed = String(other === name);
    byId(`${other}-pane`, HTMLElement).hidden = other !== name;
  }
}

/** @param {boolean} isOpen */
export function openSheet(isOpen) {
  byId("panel", HTMLElement).classList.toggle("open", isOpen);
  byId("sheet", HTMLElement).ariaExpanded = String(isOpen);
}

/** @param {import("./world.js").World} world */
export function setUpPanel(world) {
  for (const name of TABS) byId(`tab-${name}`, HTMLButtonElement).onclick = () => showTab(name);
  const sheet = byId("sheet", HTMLButtonElement);
  sheet.onclick = () => openSheet(sheet.ariaExpanded !== "true");
  world.on("online", () => document.body.dataset.role === "host" || showTab("inspect"));
}
