// This file runs the side panel's tabs, and on a phone the bottom sheet that holds them.

import { recall, remember } from "../core/storage.js";
import { role } from "../sharing/access.js";
import { byId, isDisplayed, press } from "../ui/dom.js";

const TABS = ["rules", "inspect", "code", "model", "class"];
const changes = new EventTarget();

/**
 * Shows a tab, and remembers it for a reload.
 * @param {string} name
 */
export function showTab(name) {
  remember("sessionStorage", "tab", name);
  display(name);
}

/** @param {string} name */
function display(name) {
  if (document.body.dataset.tab === name) return;
  document.body.dataset.tab = name;
  for (const other of TABS) {
    press(byId(`tab-${other}`, HTMLElement), other === name);
    byId(`${other}-pane`, HTMLElement).hidden = other !== name;
  }
  if (name === "code" || name === "model") byId("panel", HTMLElement).scrollTop = 0;
  changes.dispatchEvent(new Event("tab"));
}

/**
 * Calls a listener whenever another tab is shown, or the sheet opens or closes.
 * @param {() => void} listener
 */
export function onTab(listener) {
  changes.addEventListener("tab", listener);
}

/**
 * Tells whether the user can see a tab now. One that is hidden need not poll the server.
 * @param {string} name
 * @returns {boolean}
 */
export function isShown(name) {
  return !document.hidden && isDisplayed(byId(`${name}-pane`, HTMLElement));
}

/**
 * Opens or closes the bottom sheet of a phone.
 * @param {boolean} isOpen
 */
export function openSheet(isOpen) {
  document.body.classList.toggle("sheet-open", isOpen);
  byId("sheet", HTMLElement).setAttribute("aria-expanded", String(isOpen));
  changes.dispatchEvent(new Event("tab"));
}

/** Shrinks a phone's populations to one line while the sheet is closed, or its tab needs the room. */
export function fitStandings() {
  const { classList, dataset } = document.body;
  const isInspecting = dataset.tab === "inspect" && (dataset.tool === "select" || !byId("subject", HTMLElement).hidden);
  const isCoding = dataset.tab === "code" || dataset.tab === "model";
  classList.toggle("brief-standings", !classList.contains("sheet-open") || isInspecting || isCoding);
}

/**
 * Connects the tabs' buttons, and offers only the tabs that the role and the world allow.
 * @param {import("../core/world.js").World} world
 */
export function setUpTabs(world) {
  for (const name of TABS) byId(`tab-${name}`, HTMLButtonElement).onclick = () => showTab(name);
  onTab(fitStandings);
  byId("sheet", HTMLButtonElement).onclick = () => openSheet(!document.body.classList.contains("sheet-open"));
  world.on("heading", ({ description: { takes_scripts } }) => {
    /** @type {Record<string, boolean>} */
    const offered = {
      rules: world.isInCharge,
      inspect: true,
      code: takes_scripts && role() !== "viewer",
      model: world.hasOwnModel && role() === "host",
      class: takes_scripts && role() === "host",
    };
    document.body.classList.toggle("in-charge", world.isInCharge);
    document.body.classList.toggle("has-code-tab", offered.code);
    for (const name of TABS) byId(`tab-${name}`, HTMLElement).hidden = !offered[name];
    display([recall("sessionStorage", "tab"), ...TABS].find((name) => offered[name]) ?? "inspect");
  });
}
