// The Hand-ins dialog shows a class's gradebook: all of it to the host, and their own row to a student.

import { request, send } from "../core/api.js";
import { throttled } from "../core/throttle.js";
import { role } from "../sharing/access.js";
import { byId, counted, formatTime, make, setText } from "../ui/dom.js";
import { ask, messageOf, showError } from "../ui/messages.js";
import { unlessBusy } from "../ui/presses.js";
import { RowList } from "../ui/rows.js";
import { download } from "../worlds/download.js";
import { AssignmentForm } from "./assignment.js";
import { GradeTable } from "./table.js";

/** @import { Assignment, Gradebook, ListedHandIn } from "../core/server-types.js" */

const REFRESH_MS = 3000;
/** How the server marks a student who is no longer a player. */
const REMOVED = " (removed)";

/** A HandInsDialog shows the table of students by species, and under a cell, that species' earlier hand-ins. */
export class HandInsDialog {
  #dialog = byId("hand-ins", HTMLDialogElement);
  #refresh = throttled(() => this.#fetch().catch((why) => showState(messageOf(why))), 0);
  #form = new AssignmentForm(this.#refresh);
  #table = new GradeTable(
    "hand-in-grades",
    (weights) => this.#form.change({ weights }),
    (student, species) => this.#historyOf(student, species),
  );
  #openInEditor;

  /** @param {(source: string, title: string, name: string) => Promise<void>} openInEditor */
  constructor(openInEditor) {
    this.#openInEditor = openInEditor;
    for (const id of ["open-hand-ins", "open-results"]) byId(id, HTMLElement).onclick = () => this.#show();
    for (const button of this.#dialog.querySelectorAll("button")) {
      const { file } = button.dataset;
      if (file) button.onclick = unlessBusy(() => save(file).catch(showError));
    }
    setInterval(this.#refresh, REFRESH_MS);
  }

  #show() {
    // Whoever used this browser before must not be seen, even for a moment.
    byId("hand-in-grades", HTMLElement).hidden = true;
    showState("Grading…");
    this.#dialog.showModal();
    void this.#refresh();
  }

  async #fetch() {
    if (!this.#dialog.open) return;
    /** @type {[Assignment, Gradebook]} */
    const [assignment, gradebook] = await Promise.all([
      request("GET", "api/assignment"),
      request("GET", "api/gradebook"),
    ]);
    this.#form.show(assignment);
    this.#table.show(gradebook);
    byId("hand-in-grades", HTMLElement).hidden = !gradebook.rows.length;
    showState(role() === "host" ? progressOf(gradebook) : dueOf(assignment));
  }

  /**
   * Makes the list of a student's hand-ins of one species. It fills when they have come.
   * @param {string} student
   * @param {string} species
   * @returns {HTMLElement[]}
   */
  #historyOf(student, species) {
    const list = make("ul", { className: "rows", "aria-label": `Every ${species} of ${student}` });
    const rows = new RowList(list, (action) => Promise.resolve().then(action).catch(showError));
    const rowOf = (/** @type {ListedHandIn} */ { id, time, late }, /** @type {number} */ place) => ({
      key: id,
      title: formatTime(1000 * time),
      details: [place === 0 && "counts", late && "late"].filter(Boolean).join(" · "),
      actions: { Open: () => this.#open(id, student, species) },
    });
    const show = (/** @type {ListedHandIn[]} */ all) =>
      rows.show(all.filter((one) => one.species === species).map(rowOf));
    request("GET", handInsUrl(student)).then(show, showError);
    if (!student.endsWith(REMOVED)) return [list];
    const erase = unlessBusy(() => eraseAllOf(student).then(this.#refresh, showError));
    return [list, make("button", { onclick: erase }, "Erase all their hand-ins")];
  }

  /**
   * @param {number} id
   * @param {string} student
   * @param {string} species
   */
  async #open(id, student, species) {
    const source = await request("GET", `api/hand-ins/${id}`);
    this.#dialog.close();
    await this.#openInEditor(source, `${student}'s ${species}`, species);
  }
}

/** @param {string} text */
function showState(text) {
  setText(byId("hand-ins-state", HTMLElement), text);
}

/** @param {string} student */
function handInsUrl(student) {
  return `api/hand-ins?student=${encodeURIComponent(student)}`;
}

/** @param {string} student */
async function eraseAllOf(student) {
  const isMeant = await ask(`Erase the hand-ins of ${student}?`, "They do not go to the trash.", ["Erase for good"]);
  if (isMeant) await request("DELETE", handInsUrl(student));
}

/** @param {string} file */
async function save(file) {
  await download(await send("GET", `api/${file}`), file);
}

/** @param {Gradebook} gradebook */
function progressOf({ rows }) {
  if (!rows.length) return "Nobody has joined yet. Students hand in under Code.";
  const done = rows.filter(({ grades }) => grades.every(({ result }) => result !== "missing"));
  return `All handed in: ${done.length} of ${counted(rows.length, "student")}`;
}

/** @param {Assignment} assignment */
function dueOf({ due }) {
  return `${due === null ? "" : `Due: ${formatTime(1000 * due)}. `}The latest of each species counts.`;
}
