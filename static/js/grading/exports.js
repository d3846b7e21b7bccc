// The Grades dialog is where the host grades a class's zip file, and holds a tournament of it.

import { request, send } from "../core/api.js";
import { recall, remember } from "../core/storage.js";
import { throttled } from "../core/throttle.js";
import { byId, counted, formatCount, make, setText } from "../ui/dom.js";
import { ask, showError } from "../ui/messages.js";
import { unlessBusy } from "../ui/presses.js";
import { download } from "../worlds/download.js";
import { pickFiles } from "../worlds/files.js";
import { GradeTable } from "./table.js";

/** @import { ExportReport, HeldClass } from "../core/server-types.js" */

const NEWS_MS = 250;
/** Where the browser keeps the weights, for the next zip file. */
const WEIGHTS = "weights";
/** Skipped files that get a line. */
const MOST_LISTED = 1000;

/** An ExportDialog shows one export: what it holds, how far grading has come, and then its gradebook. */
export class ExportDialog {
  #dialog = byId("export", HTMLDialogElement);
  #refresh = throttled(() => this.#fetch().catch(showError), NEWS_MS);
  #table = new GradeTable("export-grades", (weights) => {
    const pairs = Object.entries(weights).map((pair) => pair.join("="));
    remember("localStorage", WEIGHTS, pairs.join(","));
    void this.#refresh();
  });
  /** @type {ExportReport | undefined} */
  #report;
  /** Requests to grade go one after another, so that the last choice is the one that counts. */
  #grade = throttled(() => this.#sendChoice().catch(showError), 0);

  /** @param {(order: object) => Promise<void>} holdTournament It starts a job, and shows it in the Lab. */
  constructor(holdTournament) {
    /** @type {Record<string, () => Promise<unknown>>} */
    const actions = {
      "open-export": () => this.#openLatest(),
      "choose-export": async () => pickFiles(([file]) => this.take(file).catch(showError)),
      "save-gradebook": () => this.#save("gradebook.csv"),
      "save-feedback": () => this.#save("feedback.zip"),
      "remove-export": () => this.#remove(),
      "export-tournament": async () => {
        const only = byId("export-class", HTMLSelectElement).value || null;
        await holdTournament({ kind: "tournament", world: null, export: this.#report?.id, only });
        this.#dialog.close();
      },
    };
    for (const [id, act] of Object.entries(actions)) {
      byId(id, HTMLElement).onclick = unlessBusy(() => act().catch(showError));
    }
    byId("export-species", HTMLElement).onchange = this.#grade;
  }

  get #url() {
    return `api/exports/${this.#report?.id}`;
  }

  /**
   * Uploads a zip file, and begins to grade the species that most of its students have.
   * @param {File} zip
   * @param {() => Promise<void>} [openInEditor] It is offered if the zip file is one student's.
   */
  async take(zip, openInEditor) {
    const wasOpen = this.#dialog.open;
    this.#show(undefined, `Reading ${zip.name}…`);
    try {
      this.#show(await request("POST", `api/exports?name=${encodeURIComponent(zip.name)}`, zip));
    } catch (why) {
      if (wasOpen) await this.#openLatest();
      else this.#dialog.close();
      throw why;
    }
    if (openInEditor && this.#report?.students === 1 && (await isForEditor(zip))) {
      await request("DELETE", this.#url);
      this.#dialog.close();
      return openInEditor();
    }
    await this.#grade();
  }

  async #openLatest() {
    /** @type {ExportReport[]} */
    const reports = await request("GET", "api/exports");
    this.#show(reports.at(-1));
    await (this.#report?.status === "ungraded" ? this.#grade() : this.#refresh());
  }

  async #sendChoice() {
    const boxes = byId("export-species", HTMLElement).querySelectorAll("input");
    const species = [...boxes].filter((box) => box.checked).map((box) => box.value);
    await request("POST", `${this.#url}/grade`, { species });
    void this.#refresh();
  }

  async #fetch() {
    const url = this.#url;
    if (!this.#report || !this.#dialog.open) return;
    /** @type {ExportReport} */
    const report = await request("GET", url + weightsQuery());
    if (url !== this.#url) return;
    this.#showGrading(report);
    if (report.status === "grading") void this.#refresh();
  }

  /**
   * Opens the dialog on an export, or on a line of text.
   * @param {ExportReport} [report]
   * @param {string} [instead]
   */
  #show(report, instead = "") {
    this.#report = report;
    byId("export-found", HTMLElement).hidden = !report;
    byId("no-export", HTMLElement).hidden = Boolean(report || instead);
    byId("remove-export", HTMLElement).hidden = !report;
    setText(byId("export-state", HTMLElement), instead);
    if (report) {
      showContents(report);
      this.#showGrading(report);
    }
    if (!this.#dialog.open) this.#dialog.showModal();
  }

  /** @param {ExportReport} report */
  #showGrading({ name, students, status, done, error, gradebook }) {
    const progress = status === "grading" ? ` · ${formatCount(done)} graded` : "";
    setText(byId("export-state", HTMLElement), `${name} · ${counted(students, "student")}${progress}`);
    setText(byId("export-failure", HTMLElement), error ?? "");
    const bar = { max: students, value: done, hidden: status !== "grading" };
    Object.assign(byId("export-progress", HTMLProgressElement), bar);
    byId("export-grades", HTMLElement).hidden = !gradebook;
    for (const id of ["save-gradebook", "save-feedback"]) byId(id, HTMLButtonElement).disabled = !gradebook;
    if (gradebook) this.#table.show(gradebook);
  }

  /** @param {string} file */
  async #save(file) {
    const answer = await send("GET", `${this.#url}/${file}${weightsQuery()}`);
    await download(answer, `${this.#report?.name.replace(/\.zip$/i, "")}-${file}`);
  }

  async #remove() {
    await request("DELETE", this.#url);
    await this.#openLatest();
  }
}

function weightsQuery() {
  return `?weights=${recall("localStorage", WEIGHTS)}`;
}

/** @param {File} zip */
async function isForEditor(zip) {
  const answers = ["Open in the editor"];
  return Boolean(await ask("One student's work", `${zip.name} holds one project.`, answers, "Grade it"));
}

/**
 * Shows what was skipped, and offers the species to grade and the classes for a tournament.
 * @param {ExportReport} report
 */
function showContents({ species, graded, classes, skipped }) {
  // One student's own Lion, among a hundred Birds, is no species that the class was set.
  const most = Math.max(...species.map(({ students }) => students));
  const boxOf = (/** @type {HeldClass} */ { name, students }) => {
    const checked = graded.length ? graded.some((one) => one === name) : 4 * students >= most;
    const count = make("small", { className: "muted" }, formatCount(students));
    return make("label", {}, make("input", { type: "checkbox", value: name, checked }), name, count);
  };
  byId("export-species", HTMLElement).replaceChildren(...species.map(boxOf));
  const options = classes.map(({ name }) => make("option", { selected: name === "Husky" }, name));
  byId("export-class", HTMLElement).replaceChildren(...options, make("option", { value: "" }, "All species"));

  const lines = skipped.slice(0, MOST_LISTED);
  if (skipped.length > lines.length) lines.push(`And ${formatCount(skipped.length - lines.length)} more.`);
  byId("export-skipped", HTMLElement).hidden = !skipped.length;
  setText(byId("export-skipped-count", HTMLElement), `Skipped: ${formatCount(skipped.length)}`);
  byId("export-skipped-files", HTMLElement).replaceChildren(...lines.map((line) => make("li", {}, line)));
}
