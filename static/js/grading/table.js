// This file shows a gradebook: a table of students by species, with the form for its weights.

import { byId, formatCount, make, syncChildren } from "../ui/dom.js";
import { detailsOf } from "./details.js";
import { WeightsForm } from "./weights.js";

/** @import { Gradebook, GradebookRow, Weights } from "../core/server-types.js" */

/** @typedef {{student: string, column: number}} Place A cell, by its student's name and its species' number. */

/** A GradeTable shows a gradebook. A click on a cell opens what was found in that species, under its row. */
export class GradeTable {
  /** @type {Gradebook | undefined} */
  #gradebook;
  /** @type {Place | undefined} */
  #open;
  #weights;
  #moreOf;
  #head = make("thead");
  #body = make("tbody");

  /**
   * @param {string} id Of the empty element that it fills.
   * @param {(weights: Weights) => unknown} onWeights Called when they are changed. Show a gradebook that has them.
   * @param {(student: string, species: string) => HTMLElement[]} [moreOf] What else to show among a cell's details.
   */
  constructor(id, onWeights, moreOf = () => []) {
    this.#moreOf = moreOf;
    this.#weights = new WeightsForm(onWeights);
    const table = make("table", {}, this.#head, this.#body);
    const frame = make("div", { className: "gradebook", tabIndex: 0, role: "group", "aria-label": "Grades" }, table);
    byId(id, HTMLElement).append(this.#weights.element, frame);
  }

  /** @param {Gradebook} gradebook */
  show(gradebook) {
    this.#gradebook = gradebook;
    this.#weights.show(gradebook);
    this.#head.replaceChildren(headOf(gradebook));
    const open = this.#open && this.#open.column < gradebook.species.length ? this.#open : undefined;
    /** @type {{row: GradebookRow, column?: number}[]} A line with a column holds that cell's details. */
    const lines = gradebook.rows.flatMap((row) =>
      row.student === open?.student ? [{ row }, { row, column: open.column }] : [{ row }],
    );
    syncChildren(
      this.#body,
      lines,
      (line) => [line, gradebook.species],
      ({ row, column }) =>
        column === undefined ? this.#rowOf(row, gradebook) : this.#detailsRow(row, column, gradebook),
    );
    for (const button of this.#body.querySelectorAll("button[name]")) {
      const [student, column] = ["name", "value"].map((attribute) => button.getAttribute(attribute));
      button.setAttribute("aria-expanded", String(student === open?.student && column === `${open.column}`));
    }
  }

  /**
   * @param {GradebookRow} row
   * @param {Gradebook} gradebook
   */
  #rowOf({ student, id, late, grades, points, total }, { species }) {
    const cells = grades.map(({ result, needs_review }, column) => {
      const word = needs_review ? "review" : result;
      const button = make(
        "button",
        { name: student, value: `${column}`, "aria-label": `${student}, ${species[column]}: ${word}` },
        make("span", { className: word }, word),
        formatPoints(points[column]),
      );
      button.onclick = () => this.#toggle({ student, column });
      return make("td", {}, button);
    });
    const remarks = [id === student ? "" : id, late && "late"].filter(Boolean).join(" · ");
    const name = make("th", { scope: "row" }, student, " ", make("small", { className: "muted" }, remarks));
    return make("tr", {}, name, ...cells, make("td", {}, formatPoints(total)));
  }

  /**
   * @param {GradebookRow} row
   * @param {number} column
   * @param {Gradebook} gradebook
   */
  #detailsRow({ student, grades, skipped }, column, { species }) {
    const details = [...detailsOf(grades[column], species[column], skipped), ...this.#moreOf(student, species[column])];
    return make("tr", { className: "details" }, make("td", { colSpan: species.length + 2 }, ...details));
  }

  /** @param {Place} place */
  #toggle(place) {
    const wasOpen = this.#open?.student === place.student && this.#open.column === place.column;
    this.#open = wasOpen ? undefined : place;
    if (this.#gradebook) this.show(this.#gradebook);
    this.#body.querySelector(".details")?.scrollIntoView({ block: "nearest" });
  }
}

/** @param {number | null} points There are none while a person must still give them. */
function formatPoints(points) {
  return points === null ? "?" : formatCount(points);
}

/** @param {Gradebook} gradebook */
function headOf({ species, full_points }) {
  const column = (/** @type {string} */ name, /** @type {number} */ full) =>
    make("th", { scope: "col" }, name, " ", make("small", {}, `of ${formatCount(full)}`));
  const total = full_points.reduce((sum, points) => sum + points, 0);
  const columns = species.map((name, place) => column(name, full_points[place]));
  return make("tr", {}, make("th", { scope: "col" }, "Student"), ...columns, column("Total", total));
}
