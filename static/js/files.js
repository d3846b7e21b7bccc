// The Files menu: loading and saving snapshots, and the world's cells, rule and agents.

import { worldUrl } from "./api.js";
import { byId } from "./dom.js";
import { ask, toast } from "./messages.js";

/** @import { World } from "./world.js" */

/** @param {World} world */
export function setUpFiles(world) {
  const menu = byId("files", HTMLElement);
  for (const row of menu.querySelectorAll("p")) {
    const route = row.dataset.file ?? "";
    const save = row.querySelector("a");
    row.querySelector("button")?.addEventListener("click", () => pickFile((file) => load(world, route, file)));
    world.on("switch", (name) =>
      Object.assign(save ?? {}, {
        href: worldUrl(name, route),
        download: route === "snapshot" ? `${name}.json` : `${name}-${route}.csv`,
      }),
    );
    world.on("heading", ({ params }) => (row.hidden = route === "rule" && !("rule" in params)));
  }
  menu.onclick = ({ target }) => {
    if (target instanceof Element && target.closest("a, button")) menu.hidePopover();
  };
}

/** @param {(file: File) => void} use */
function pickFile(use) {
  const picker = byId("picker", HTMLInputElement);
  // Or choosing the same file again would be no change.
  picker.value = "";
  picker.onchange = () => picker.files?.[0] && use(picker.files[0]);
  picker.click();
}

/**
 * @param {World} world
 * @param {string} route
 * @param {File} file
 */
async function load(world, route, file) {
  const method = route === "agents" ? await addOrReplace(file) : "PUT";
  if (method && (await world.change(method, route, file))) toast(`Loaded ${file.name}.`);
}

/**
 * @param {File} file
 * @returns {Promise<string | undefined>} The method to send it with.
 */
async function addOrReplace(file) {
  const text = `Add the agents in ${file.name} to those in the world, or replace them all?`;
  const answer = await ask("Load agents", text, ["Add", "Replace"]);
  return answer && (answer === "Add" ? "POST" : "PUT");
}
