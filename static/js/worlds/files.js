// This file has the ways in which files enter and leave the page.

import { send, worldUrl } from "../core/api.js";
import { byId } from "../ui/dom.js";
import { isDialogOpen, isTyping } from "../ui/focus.js";
import { closeMenu } from "../ui/menus.js";
import { showError, toast } from "../ui/messages.js";
import { theme } from "../ui/theme.js";
import { download, offer } from "./download.js";
import { javaFilesAmong, javaFilesIn } from "./dropped.js";
import { PASTED } from "./loader.js";

/** @import { CodeTab } from "../code/code-tab.js" */
/** @import { ModelTab } from "../code/model-tab.js" */
/** @import { World } from "../core/world.js" */
/** @import { Loader } from "./loader.js" */

/**
 * Connects the Files menu, and hands dropped and pasted files to the loader.
 * @param {World} world
 * @param {Loader} loader
 * @param {CodeTab} codeTab
 * @param {ModelTab} modelTab
 */
export function setUpFiles(world, loader, codeTab, modelTab) {
  const menu = byId("files", HTMLElement);
  for (const row of /** @type {NodeListOf<HTMLElement>} */ (menu.querySelectorAll("[data-file]"))) {
    const { file: route = "", format } = row.dataset;
    row.querySelector(".load")?.addEventListener("click", () => pickFiles(([file]) => loader.take(file, route)));
    row.querySelector(".save")?.addEventListener("click", () => save(world.name, route, format).catch(showError));
  }
  byId("load-critter", HTMLButtonElement).onclick = () =>
    pickFiles((files) => takeCritter(loader, files).catch(showError), true);
  byId("save-critter", HTMLButtonElement).onclick = () => codeTab.asFile().then(offer, showError);
  byId("load-model", HTMLButtonElement).onclick = () => pickFiles(([file]) => loader.take(file, "model"));
  byId("save-model", HTMLButtonElement).onclick = () => modelTab.asFile().then(offer, showError);
  menu.onclick = ({ target }) => {
    if (target instanceof Element && target.closest("a, button")) closeMenu();
  };
  byId("save-chart", HTMLButtonElement).onclick = () => save(world.name, "stats").catch(showError);

  const take = (/** @type {DataTransfer | null} */ data, /** @type {string} */ name) =>
    data && takeTransfer(loader, data, name).catch(showError);
  addEventListener("paste", (event) => isDialogOpen() || isTyping() || take(event.clipboardData, PASTED));
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    addEventListener(type, (event) => {
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") void take(event.dataTransfer, "The dropped text");
    });
  }
}

/**
 * @param {Loader} loader
 * @param {File[]} files
 */
async function takeCritter(loader, files) {
  const java = javaFilesAmong(files);
  await (java.length ? loader.takeJava(java) : loader.take(files[0], "species"));
}

/**
 * Loads what was dropped or pasted: all of its Java, or else its first file.
 * @param {Loader} loader
 * @param {DataTransfer} data It can be read only during its event.
 * @param {string} name For text, which has none.
 */
async function takeTransfer(loader, data, name) {
  const [file, java] = [fileIn(data, name), await javaFilesIn(data)];
  if (java.length) await loader.takeJava(java);
  else if (file) await loader.take(file);
}

/**
 * @param {DataTransfer} data
 * @param {string} name For text, which has none.
 * @returns {File | undefined}
 */
function fileIn(data, name) {
  const text = data.getData("text/plain");
  return data.files[0] ?? (text ? new File([text], name) : undefined);
}

/**
 * @param {string} name
 * @param {string} route
 * @param {string} [format]
 */
async function save(name, route, format) {
  const query = route === "image.png" ? `?theme=${theme()}&size=1600` : format ? `?format=${format}` : "";
  const extension = { snapshot: "json", "image.png": "png" }[route] ?? format;
  const answer = await send("GET", worldUrl(name, route) + query);
  // A rule file is found by its name, so it is saved under that.
  const ruleName = route === "rule" && /^@RULE\s+([\w+-]+)/m.exec(await answer.clone().text())?.[1];
  await download(answer, ruleName ? `${ruleName}.rule` : extension ? `${name}.${extension}` : `${name}-${route}.csv`);
  const note = answer.headers.get("Biotope-Note");
  if (note) toast(note);
}

/**
 * Lets the user choose files.
 * @param {(files: File[]) => void} use It gets at least one.
 * @param {boolean} multiple Whether several may be chosen.
 */
export function pickFiles(use, multiple = false) {
  const picker = byId("picker", HTMLInputElement);
  // Or choosing the same file again would be no change.
  picker.value = "";
  picker.multiple = multiple;
  picker.onchange = () => picker.files?.length && use([...picker.files]);
  picker.click();
}
