// This file is the Lab's form for a sweep.

import { sweepRange } from "../panels/ranges.js";
import { byId, formatCount, make } from "../ui/dom.js";
import { messageOf } from "../ui/messages.js";
import { unlessBusy } from "../ui/presses.js";

/** @import { Suggestion } from "../core/server-types.js" */
/** @import { Param, Value } from "../core/types.js" */
/** @import { World } from "../core/world.js" */

/** The labels of the rows for varied parameters. A script can vary more. */
const AXES = ["Vary", "And", "Third", "Fourth", "Fifth", "Sixth", "Seventh", "Eighth"];

/** @param {string} name */
const field = (name) => byId(`sweep-${name}`, HTMLInputElement);

/**
 * Reads a count from the form.
 * @param {string} name
 * @param {string} words What an error calls it.
 * @returns {number}
 */
function countIn(name, words) {
  const count = field(name).valueAsNumber;
  if (Number.isInteger(count) && count > 0) return count;
  throw new Error(`${words} must be a whole number, from 1 up.`);
}

/**
 * A SweepForm collects what to vary, and for how many seeds and ticks. Its parameters and its suggested ranges come
 * from the world, so it fits any model.
 */
export class SweepForm {
  #world;
  #axes = AXES.map((label) => new Axis(label));
  #sample = byId("sweep-sample", HTMLSelectElement);
  #snapshot = byId("sweep-snapshot", HTMLInputElement);
  /** The parameters and the suggestion that the form was filled for. */
  #filled = "";
  /** @type {Suggestion | null} */
  suggestion = null;

  /**
   * @param {World} world
   * @param {(order: object) => Promise<void>} start
   */
  constructor(world, start) {
    this.#world = world;
    byId("axes", HTMLElement).append(...this.#axes.map((axis) => axis.element));
    const error = byId("sweep-error", HTMLElement);
    const submit = unlessBusy(() => start(this.#order()));
    byId("sweep", HTMLFormElement).onchange = () => this.#arrange();
    byId("sweep", HTMLFormElement).onsubmit = (event) => {
      event.preventDefault();
      error.textContent = "";
      submit().catch((why) => (error.textContent = messageOf(why)));
    };
  }

  /** What was typed stays, as long as the world has the same parameters and gets the same suggestion. */
  async fill() {
    if (!this.#world.heading) return;
    this.suggestion = await this.#world.get("suggested-sweep");
    if (!this.#world.heading) return;
    const { description, params, stats } = this.#world.heading;
    const options = (/** @type {string[]} */ values) => values.map((value) => make("option", { value }));
    byId("conditions", HTMLElement).replaceChildren(...options(stats.map((stat) => `${stat}=0`)));
    const measuresOf = (/** @type {string} */ stat) => ["mean", "sd", "min", "max"].map((kind) => `${kind}(${stat})`);
    byId("measures", HTMLElement).replaceChildren(...options(stats.flatMap(measuresOf)));
    field("measures").placeholder = stats.length ? `mean(${stats[0]})` : "";
    const filled = JSON.stringify([description.params, this.suggestion]);
    if (filled !== this.#filled) {
      const present = (/** @type {string} */ name) => (this.#world.heading?.params ?? params)[name];
      this.#axes.forEach((axis, place) => axis.offer(description.params, present, place ? null : this.suggestion));
      for (const name of ["until", "measures", "after"]) field(name).value = "";
      this.#snapshot.checked = this.suggestion?.snapshot ?? false;
    }
    this.#filled = filled;
    this.#arrange();
  }

  /** Shows the rows that are in use and one more, and the fields that the kind of sweep needs. */
  #arrange() {
    const [last, isSample] = [this.#axes.findLastIndex((axis) => axis.name), this.#sample.value !== ""];
    this.#axes.forEach((axis, place) => axis.show(place <= last + 1, isSample));
    field("points").closest("label")?.toggleAttribute("hidden", !isSample);
    this.#explainStart();
  }

  #explainStart() {
    const { name, heading, status } = this.#world;
    const tick = heading?.running ? "" : `, at tick ${formatCount(status?.tick ?? 0)}`;
    byId("sweep-start", HTMLElement).textContent = this.#snapshot.checked
      ? `Each run starts from the board of ${name} as it is${tick}.`
      : `Each run starts afresh from the parameters of ${name}. Its board is not used.`;
  }

  /** @returns {object} */
  #order() {
    const varied = this.#axes.filter((axis) => axis.name);
    const vary = Object.fromEntries(varied.map((axis) => [axis.name, axis.values]));
    if (Object.keys(vary).length < varied.length) throw new Error("Vary each parameter only once.");
    const sample = this.#sample.value || null;
    return {
      vary,
      sample,
      points: sample && countIn("points", "The number of points"),
      seeds: countIn("seeds", "The number of seeds"),
      ticks: countIn("ticks", "The number of ticks"),
      until: field("until").value.trim() || null,
      measures: field("measures").value.match(/[^,\s][^,]*/g) ?? [],
      after: field("after").value ? field("after").valueAsNumber : null,
      every: field("every").value ? countIn("every", "The number of ticks per row") : null,
      snapshot: this.#snapshot.checked,
    };
  }
}

/** An Axis is the form's row for one varied parameter. It takes a range for a number, and a list for anything else. */
class Axis {
  #select = make("select");
  #ends = ["From", "To", "Step"].map((label) => ({ label, input: make("input", { type: "number", step: "any" }) }));
  #range = make(
    "div",
    { className: "range" },
    ...this.#ends.map(({ label, input }) => make("label", {}, label, input)),
  );
  #list = make("input", { "aria-label": "Values, with commas", spellcheck: false });

  /** @param {string} label */
  constructor(label) {
    const choice = make("label", { className: "setting" }, make("span", {}, label), this.#select);
    this.element = make(
      "div",
      { className: "axis", role: "group", "aria-label": label },
      choice,
      this.#range,
      this.#list,
    );
  }

  get name() {
    return this.#select.value;
  }

  /** As for `--vary`. */
  get values() {
    const ends = this.#ends.filter(({ input }) => !input.disabled);
    return this.#range.hidden ? this.#list.value : ends.map(({ input }) => input.value).join(":");
  }

  /**
   * @param {boolean} isShown
   * @param {boolean} isSample A sample takes any value of a range, so it has no step.
   */
  show(isShown, isSample) {
    this.element.hidden = !isShown;
    this.#ends[2].input.disabled = isSample;
  }

  /**
   * @param {Param[]} params
   * @param {(name: string) => Value} present
   * @param {Suggestion | null} first
   */
  offer(params, present, first) {
    const options = params.map(({ name, help }) => make("option", { title: help }, name));
    this.#select.replaceChildren(make("option", { value: "" }, "nothing"), ...options);
    this.#select.value = first?.param ?? "";
    const suggest = () => {
      const param = params.find(({ name }) => name === this.name);
      this.#range.hidden = !param || !isNumeric(param.kind);
      this.#list.hidden = !param || isNumeric(param.kind);
      if (!param) return;
      const values = param.name === first?.param ? first.values : undefined;
      this.#list.value = values ?? listFor(param, present(param.name));
      const range = values?.split(":") ?? sweepRange(param, Number(present(param.name)));
      if (isNumeric(param.kind)) range.forEach((end, place) => (this.#ends[place].input.value = `${end}`));
    };
    this.#select.onchange = suggest;
    suggest();
  }
}

/** @param {Param["kind"]} kind */
function isNumeric(kind) {
  return kind === "whole" || kind === "real";
}

/**
 * @param {Param} param
 * @param {Value} present
 * @returns {string}
 */
function listFor({ kind, options = [], named = [] }, present) {
  if (kind === "truth") return "false,true";
  // Most of what a bounded world has cannot start on the plane.
  if (kind === "choice") return options.filter((option) => option !== "endless" || option === present).join(",");
  // A list grows by one at a time.
  if (kind === "list") return options.map((_, place) => options.slice(0, place + 1).join("+")).join(",");
  return [...new Set([present, ...named.slice(0, 4).map(([, rule]) => rule)])].join(",");
}
