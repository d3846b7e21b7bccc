// This file ties a switch to a setting of the world that is either on or off.

import { byId } from "./dom.js";

/** @import { World } from "../core/world.js" */

/**
 * Makes a switch show a setting, and change it. It goes back if the change is refused.
 * @param {World} world
 * @param {string} id
 * @param {"locked" | "entries_closed" | "public" | "auto_restart"} setting
 */
export function bindSwitch(world, id, setting) {
  const input = byId(id, HTMLInputElement);
  world.on("heading", (heading) => (input.checked = heading[setting]));
  input.onchange = async () => {
    if (!(await world.command("PATCH", "", { [setting]: input.checked }))) input.checked = !input.checked;
  };
}
