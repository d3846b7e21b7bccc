// This file loads a file that was chosen, dropped or pasted.

import { bundle } from "../code/java-files.js";
import { isModel } from "../code/language.js";
import { request } from "../core/api.js";
import { role } from "../sharing/access.js";
import { byId } from "../ui/dom.js";
import { ask, messageOf, toast } from "../ui/messages.js";
import { isJavaFile } from "./dropped.js";
import { isZipFile, javaFilesInZip } from "./zip.js";

/** @import { Board } from "../board/board.js" */
/** @import { CodeTab } from "../code/code-tab.js" */
/** @import { Bundle } from "../code/java-files.js" */
/** @import { ModelTab } from "../code/model-tab.js" */
/** @import { Preview } from "../core/server-types.js" */
/** @import { World } from "../core/world.js" */
/** @import { ExportDialog } from "../grading/exports.js" */
/** @import { Stamps } from "../tools/stamps.js" */
/** @import { Found } from "./dropped.js" */

/** The name that pasted text gets as a file. */
export const PASTED = "The pasted text";

/** @type {Record<string, string>} What each kind is called. A world's route for a kind has its name. */
const KINDS = {
  grid: "a grid",
  rule: "a rule",
  agents: "agents",
  snapshot: "a snapshot",
  species: "a critter",
  model: "a model",
};

const formatList = (/** @type {string[]} */ items) => new Intl.ListFormat("en").format(items);

/**
 * A Loader finds out what kind a file is, and sends it to the world, the stamp, the editor or a new world. It asks the user where
 * that is unclear.
 */
export class Loader {
  #world;
  #board;
  #stamps;
  #codeTab;
  #modelTab;
  #exportDialog;

  /**
   * @param {World} world
   * @param {Board} board
   * @param {Stamps} stamps
   * @param {CodeTab} codeTab
   * @param {ModelTab} modelTab
   * @param {ExportDialog} exportDialog
   */
  constructor(world, board, stamps, codeTab, modelTab, exportDialog) {
    this.#world = world;
    this.#board = board;
    this.#stamps = stamps;
    this.#codeTab = codeTab;
    this.#modelTab = modelTab;
    this.#exportDialog = exportDialog;
  }

  /**
   * @param {File} file
   * @param {string} [wanted] The kind whose Load button was pressed. A dropped or pasted file has none.
   */
  async take(file, wanted) {
    const { name } = this.#world;
    try {
      if (isZipFile(file) && (!wanted || wanted === "species")) return await this.#takeZip(file, wanted);
      const kind = await (wanted ? kindOfChosen(file, wanted) : this.#kindOfDropped(file));
      const method = kind === "agents" ? await addOrReplace(file) : "PUT";
      if (!kind || !method) return;
      if (kind === "model") return await this.#modelTab.load(file);
      if (name !== this.#world.name) throw new Error(`It was meant for ${name}, and was not loaded.`);
      if (kind === "species") await this.#openInEditor(file);
      else await this.#sendToWorld(method, kind, file);
    } catch (why) {
      toast(`${file.name}: ${messageOf(why)}`, "problem");
    }
  }

  /**
   * A pattern with no bounds of its own gets the endless plane, where it plays as the books say.
   * @param {string} method
   * @param {string} kind
   * @param {File} file
   */
  async #sendToWorld(method, kind, file) {
    if (!(await this.#world.change(method, kind === "grid" ? "grid?endless=true" : kind, file))) return;
    toast(`Loaded ${file.name.replace(/^The /, "the ")}.`);
    if (kind === "grid" || kind === "snapshot") this.#board.fit();
  }

  /**
   * Opens the species that these files hold in the editor, as one text.
   * @param {Found[]} found
   */
  async takeJava(found) {
    expectCodeTab();
    const read = async (/** @type {Found} */ { path, file }) => ({
      path,
      text: await file.text(),
      time: file.lastModified,
    });
    const species = bundle(await Promise.all(found.map(read)));
    await this.#codeTab.open(species.source, species.name ?? fileName(species.paths[0]), species.name);
    if (found.length > 1) toast(describe(species), "note", "files");
  }

  /**
   * A zip file that the host drops is a class's work. Any other is a student's own project.
   * @param {File} zip
   * @param {string} [wanted]
   */
  async #takeZip(zip, wanted) {
    const openInEditor = async () => this.takeJava(await javaFilesInZip(zip));
    if (wanted || role() !== "host") await openInEditor();
    else await this.#exportDialog.take(zip, byId("tab-code", HTMLElement).hidden ? undefined : openInEditor);
  }

  /**
   * A pattern becomes the stamp instead for a player, and for a host who is stamping or selecting.
   * @param {File} file
   * @returns {Promise<string | undefined>} Nothing, if it is not to be loaded.
   */
  async #kindOfDropped(file) {
    const { kind, cells, rule } = await preview(file);
    const canStamp = cells?.length && this.#world.hasRule && this.#world.mayDraw;
    const hold = canStamp ? () => void this.#stamps.hold(cells, rule) : undefined;
    if (hold && (role() !== "host" || ["stamp", "select"].includes(document.body.dataset.tool ?? ""))) return hold();
    if (file.name !== PASTED || ["agents", "species", "model"].includes(kind)) return routeOf(kind);
    // A stray paste must not replace everyone's world.
    const answers = [...(hold ? ["Stamp it"] : []), "Load it"];
    const answer = await ask(`Use this ${kind}?`, "Loading replaces what the world has, for everyone.", answers);
    if (answer === "Stamp it") hold?.();
    return answer === "Load it" ? routeOf(kind) : undefined;
  }

  /** @param {File} file */
  async #openInEditor(file) {
    if (isJavaFile(file)) return this.takeJava([{ path: file.name, file }]);
    expectCodeTab();
    await this.#codeTab.open(await file.text(), file.name);
  }
}

function expectCodeTab() {
  if (byId("tab-code", HTMLElement).hidden)
    throw new Error("This is a critter. Open it in a world of Critters or Infection.");
}

/**
 * @param {string} path
 * @returns {string}
 */
function fileName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

/**
 * Says what was made of several files.
 * @param {Bundle} species
 * @returns {string}
 */
function describe({ name = "The code", paths, others }) {
  const made = `${name} is in the editor, from ${formatList(paths.map(fileName))}.`;
  return others.length ? `${made} Left out: ${formatList(others)}. To play another, open only its files.` : made;
}

/**
 * A script is known by its name, and a model among scripts by its text, so that one with mistakes opens too.
 * @param {File} file
 * @returns {Promise<Preview>}
 */
async function preview(file) {
  if (!/\.(?:m?js|java)$/i.test(file.name)) return request("POST", "api/preview", file);
  return { kind: !isJavaFile(file) && isModel(await file.text()) ? "model" : "species", rule: null, cells: null };
}

/**
 * @param {string} kind
 * @returns {string}
 */
function routeOf(kind) {
  return kind === "pattern" ? "grid" : kind;
}

/**
 * Asks what to do with a file that seems to be of another kind. Rows of bare numbers can be a rule or a tiny grid.
 * @param {File} file
 * @param {string} wanted
 * @returns {Promise<string | undefined>} Nothing, if the user cancels.
 */
async function kindOfChosen(file, wanted) {
  // The wanted kind's own reader has the better words for a file that cannot be read.
  const { kind } = await preview(file).catch(() => ({ kind: wanted }));
  const likely = routeOf(kind);
  if (likely === wanted) return wanted;
  const answers = [likely, wanted].map((one) => `Load as ${KINDS[one]}`);
  const answer = await ask(
    "Another kind of file?",
    `${file.name} looks like ${KINDS[likely]}, not ${KINDS[wanted]}.`,
    answers,
  );
  return answer && (answer === answers[0] ? likely : wanted);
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
