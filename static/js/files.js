// The Files menu: loading and saving snapshots, and the world's cells, rule and agents.

import { send, worldUrl } from "./api.js";
import { byId, make } from "./dom.js";
import { ask, messageOf, toast } from "./messages.js";

/** @import { World } from "./world.js" */

/** Time for the browser to start saving, even if it asks where. */
const DOWNLOAD_MS = 60_000;

/** @param {World} world */
export function setUpFiles(world) {
  const menu = byId("files", HTMLElement);
  for (const row of menu.querySelectorAll("p")) {
    const { file: route = "", format } = row.dataset;
    row.querySelector(".load")?.addEventListener("click", () => pickFile((file) => load(world, route, file)));
    row.querySelector(".save")?.addEventListener("click", () => {
      save(world.name, route, format).catch((why) => toast(messageOf(why), "problem"));
    });
    world.on("heading", ({ params }) => (row.hidden = (route === "rule" || format === "rle") && !("rule" in params)));
  }
  menu.onclick = ({ target }) => {
    if (target instanceof Element && target.closest("a, button")) menu.hidePopover();
  };
}

/**
 * A plain link could not carry the key.
 * @param {string} name
 * @param {string} route
 * @param {string} [format]
 */
async function save(name, route, format) {
  const url = worldUrl(name, route) + (format ? `?format=${format}` : "");
  const href = URL.createObjectURL(await (await send("GET", url)).blob());
  const extension = route === "snapshot" ? "json" : format;
  make("a", { href, download: extension ? `${name}.${extension}` : `${name}-${route}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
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
