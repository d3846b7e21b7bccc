// The dialog that makes a new world from a preset.

import { request } from "./api.js";
import { byId, make } from "./dom.js";
import { messageOf, toast } from "./messages.js";

/** @import { Switcher } from "./switcher.js" */

/** @param {Switcher} switcher */
export function setUpCreation(switcher) {
  const dialog = byId("creation", HTMLDialogElement);
  const preset = byId("preset", HTMLSelectElement);
  const name = byId("name", HTMLInputElement);
  const error = byId("creation-error", HTMLElement);
  /** @type {{name: string, title: string, description: string}[]} */
  let presets = [];

  function suggest() {
    byId("preset-description", HTMLElement).textContent = presets[preset.selectedIndex].description;
    name.value = freeName(preset.value, switcher.names);
    error.textContent = "";
  }

  async function open() {
    presets = await request("GET", "api/presets");
    preset.replaceChildren(...presets.map((preset) => make("option", { value: preset.name }, preset.title)));
    suggest();
    dialog.showModal();
  }

  async function create() {
    const made = await request("POST", "api/worlds", { name: name.value.trim(), preset: preset.value, running: true });
    dialog.close();
    await switcher.go(made.name);
  }

  preset.onchange = suggest;
  byId("new-world", HTMLButtonElement).onclick = () => open().catch((why) => toast(messageOf(why), "problem"));
  byId("creation-cancel", HTMLButtonElement).onclick = () => dialog.close();
  byId("creation-form", HTMLFormElement).onsubmit = (event) => {
    event.preventDefault();
    create().catch((why) => (error.textContent = messageOf(why)));
  };
}

/**
 * The stem itself, or else the stem with the lowest number that is free.
 * @param {string} stem
 * @param {string[]} taken
 * @returns {string}
 */
export function freeName(stem, taken) {
  let name = stem;
  for (let number = 2; taken.includes(name); number++) name = `${stem.slice(0, 58)}-${number}`;
  return name;
}
