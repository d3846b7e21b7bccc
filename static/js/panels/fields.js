// This file makes a form control from a parameter's description, so that no model needs a form of its own.

import { icon, make, press, toggle } from "../ui/dom.js";
import { ignoreScrolls } from "../ui/presses.js";
import { isBounded, scaleOf } from "./ranges.js";
import { ruleControl } from "./rule-editor.js";

/** @import { Heading, Param, Setting, Summary, Value } from "../core/types.js" */

/** @typedef {(value: Setting) => void} Choose */

/**
 * @typedef {object} Control
 * @property {HTMLElement} main The label is for this. It stands beside it.
 * @property {HTMLElement} [more] It stands below.
 * @property {string} [follows] Another parameter that it shows something of.
 * @property {(value: Value, heading: Heading) => void} show
 */

/** A Field is the row for one parameter: its control, its unit, its help, a reset button, and room for an error. */
export class Field {
  element = make("div", { className: "field" });
  #error = make("p", { className: "error", role: "alert" });
  #reset = make("button", { className: "quiet reset" }, icon("reset"));
  #control;
  #name;
  #shown = "";
  /** How many choices the server has yet to answer. Until then, news of the world would undo them on the screen. */
  #unanswered = 0;
  /** Whether the user is in the middle of typing a value, which no news must replace. */
  #isTyping = false;

  /**
   * @param {Param} param
   * @param {(value: Setting, showError: (why: string) => void) => Promise<Summary | undefined>} set
   * @param {() => Heading | undefined} latest
   */
  constructor(param, set, latest) {
    const [title, id] = [param.name.replaceAll("_", " "), `param-${param.name}`];
    /** @type {Choose} */
    const choose = async (value) => {
      this.#error.textContent = "";
      this.#isTyping = false;
      this.#unanswered++;
      const summary = await set(value, (why) => (this.#error.textContent = why));
      this.#unanswered--;
      // What was typed and refused stays, to be mended. Otherwise the field shows the value as the world has it.
      const [refusal, heading] = [this.#error.textContent, latest()];
      if (refusal && heading && typeof value !== "function") {
        [this.#shown, this.#reset.hidden] = [this.#stateIn(heading), false];
        this.#isTyping = document.activeElement === this.#control.main;
        return;
      }
      this.#shown = "";
      if (heading) this.show({ ...heading, params: summary?.params ?? heading.params });
      this.#error.textContent = refusal;
    };
    this.#name = param.name;
    this.#control = controlFor(param, choose);
    const { main, more } = this.#control;
    main.id = id;
    main.addEventListener("input", () => (this.#isTyping = true));
    main.addEventListener("blur", () => (this.#isTyping = false));
    main.setAttribute("aria-describedby", `${id}-help`);
    this.#reset.title = `Reset ${title}`;
    this.#reset.setAttribute("aria-label", this.#reset.title);
    this.#reset.onclick = () => choose(latest()?.description.defaults[param.name] ?? "");
    const label = make("label", { htmlFor: id }, title);
    const unit = make("span", { className: "unit muted" }, param.unit);
    const help = make(
      "p",
      { className: "help muted", id: `${id}-help` },
      param.help + (param.at_restart ? " It waits for a restart." : ""),
    );
    const row = make("div", { className: "setting", title: param.help }, label, this.#reset, unit, main);
    if (param.at_restart) label.append(icon("cycle"));
    this.element.append(row, more ?? "", help, this.#error);
    for (const type of ["focusin", "focusout"]) {
      this.element.addEventListener(type, () =>
        this.element.classList.toggle("explained", Boolean(this.element.querySelector(":focus-visible"))),
      );
    }
  }

  /** @param {Heading} heading Only a change is written, so that typing is not undone by other news. */
  show(heading) {
    const [value, usual] = [heading.params[this.#name], heading.description.defaults[this.#name]];
    const shown = this.#stateIn(heading);
    if (shown === this.#shown || this.#unanswered || this.#isTyping) return;
    [this.#shown, this.#error.textContent] = [shown, ""];
    this.#control.show(value, heading);
    this.#reset.hidden = String(value) === String(usual);
  }

  /**
   * @param {Heading} heading
   * @returns {string} All that the control shows of it.
   */
  #stateIn({ params }) {
    return JSON.stringify([params[this.#name], params[this.#control.follows ?? ""]]);
  }
}

/**
 * @param {Param} param
 * @param {Choose} choose
 * @returns {Control}
 */
function controlFor(param, choose) {
  if (param.kind === "whole" || param.kind === "real") return numberControl(param, choose);
  if (param.kind === "list") return listControl(param, choose);
  if (param.kind === "truth") return switchControl(choose);
  if (param.kind === "choice") return choiceControl(param, choose);
  const main = make("input", {
    type: "text",
    spellcheck: false,
    autocapitalize: "off",
    onchange: () => choose(main.value),
  });
  return param.kind === "rule"
    ? ruleControl(param, main, choose)
    : { main, show: (value) => (main.value = String(value)) };
}

/**
 * @param {Choose} choose
 * @returns {Control}
 */
function switchControl(choose) {
  const main = make("input", { type: "checkbox", onchange: () => choose(main.checked) });
  main.setAttribute("role", "switch");
  return { main, show: (value) => (main.checked = value === true) };
}

/**
 * @param {Param} param
 * @param {Choose} choose
 * @returns {Control}
 */
function choiceControl({ options = [] }, choose) {
  const main = make("select", { onchange: () => choose(main.value) }, ...options.map((one) => new Option(one, one)));
  return { main, show: (value) => (main.value = String(value)) };
}

/**
 * A number has a slider too, if it has both bounds.
 * @param {Param} param
 * @param {Choose} choose
 * @returns {Control}
 */
function numberControl(param, choose) {
  const { name, kind, min = 0, max = 1, step } = param;
  const main = make("input", { type: "number", required: true, step: String(step ?? (kind === "real" ? "any" : 1)) });
  if (isBounded(min)) main.min = String(min);
  if (isBounded(max)) main.max = String(max);
  main.onchange = () => (main.value ? choose(main.valueAsNumber) : main.reportValidity());
  if (!main.min || !main.max || min === max) return { main, show: (value) => (main.value = String(value)) };

  const { steps, valueAt, placeOf } = scaleOf(param);
  const more = make("input", {
    type: "range",
    max: String(steps),
    "aria-label": `${name.replaceAll("_", " ")} slider`,
  });
  ignoreScrolls(more);
  const write = (/** @type {unknown} */ value) => {
    main.value = String(value);
    more.setAttribute("aria-valuetext", String(value));
  };
  more.oninput = () => write(valueAt(more.valueAsNumber));
  more.onchange = main.onchange;
  const show = (/** @type {Value} */ value) => {
    write(value);
    // Under the arrow keys, it must not fall back to the first step that gives this value.
    if (valueAt(more.valueAsNumber) !== value) more.valueAsNumber = placeOf(Number(value));
  };
  return { main, more, show };
}

/**
 * @param {Param} param
 * @param {Choose} choose
 * @returns {Control}
 */
function listControl({ name, options = [] }, choose) {
  const listOf = (/** @type {Value} */ value) => [value].flat().map(String);
  const buttons = options.map((option) => {
    const button = make("button", {}, option);
    button.onclick = () => {
      const added = toggle(button) ? [option] : [];
      choose((params) => [...listOf(params[name]).filter((other) => other !== option), ...added]);
    };
    return button;
  });
  const main = make("output", { className: "muted" });
  const show = (/** @type {Value} */ value) => {
    const chosen = listOf(value);
    main.value = `${chosen.length} of ${options.length}`;
    buttons.forEach((button, place) => press(button, chosen.includes(options[place])));
  };
  return { main, more: make("div", { className: "chips", role: "group", "aria-label": name }, ...buttons), show };
}
