// The rule editor is the control for a rule of Life.

import { swatch } from "../board/sprites.js";
import { make, press, syncChildren, toggle } from "../ui/dom.js";

/** @import { LegendEntry } from "../core/server-types.js" */
/** @import { Heading, Param, Value } from "../core/types.js" */
/** @import { Choose, Control } from "./fields.js" */

/** Counts alone, with any number of states and any neighbors after them. */
const COUNTED = /^B(\d*)\/S(\d*)((?:\/C\d+)?([VH]?))$/;
/** @type {Record<string, number>} */
const NEIGHBORS = { "": 8, H: 6, V: 4 };
/** The rows of a color, each with the group of `COUNTED` that it edits. */
const PARTS = [
  { group: 2, label: "Survives", verb: "survives" },
  { group: 1, label: "Born", verb: "is born" },
];

/**
 * Makes a rule's control: a text field, a list of named rules, and for each color the counts to survive and to be born
 * at.
 * @param {Param} param
 * @param {HTMLInputElement} main Takes any rule as text.
 * @param {Choose} choose
 * @returns {Control}
 */
export function ruleControl({ named = [] }, main, choose) {
  const options = named.map(([name, rule]) => make("option", { value: rule }, name));
  const other = make("option", { value: "", disabled: true }, "A rule of your own");
  const names = make("select", { "aria-label": "Named rule", onchange: () => choose(names.value) }, other, ...options);
  const rows = make("div");

  /**
   * @param {Value} value
   * @param {Heading} heading
   */
  function show(value, { params, description }) {
    main.value = String(value);
    names.value = named.some(([, rule]) => rule === value) ? main.value : "";
    const rules = rulesOf(params).slice(0, description.legend.length);
    const colors = rules.map((rule, color) => ({ color, thing: description.legend[color], most: mostNeighbors(rule) }));
    const hint = hintFor(main.value);
    syncChildren(
      rows,
      colors,
      (shape) => ({ ...shape, hint }),
      ({ color, thing, most }) =>
        most ? countRows(color, thing, most, choose) : make("p", { className: "muted" }, hint),
    );
    rules.forEach((rule, color) => showCounts(rows.children[color], rule));
  }

  return { main, more: make("div", { className: "rule" }, names, rows), follows: "colors", show };
}

/**
 * @param {Heading["params"]} params
 * @returns {string[]} The rule of each color in play.
 */
function rulesOf({ rule, colors }) {
  const listed = String(rule).split(";");
  return Array.from({ length: Math.max(Number(colors), listed.length) }, (_, color) => listed[color] ?? listed[0]);
}

/**
 * @param {string} rule
 * @returns {number} 0 for a rule that is more than counts.
 */
function mostNeighbors(rule) {
  const groups = COUNTED.exec(rule);
  return groups ? NEIGHBORS[groups[4]] : 0;
}

/**
 * Says how to change a rule that has no buttons.
 * @param {string} rule
 * @returns {string}
 */
function hintFor(rule) {
  if (rule.includes(","))
    return "R is the range, S the counts to survive at, and B those to be born at. Edit it as text.";
  if (rule.includes("/")) return "Its letters pick arrangements of neighbors, so edit it as text.";
  return "This is a rule file. To change it, save it, edit it and drop it here.";
}

/**
 * @param {number} color
 * @param {LegendEntry} thing
 * @param {number} most Neighbors.
 * @param {Choose} choose
 * @returns {HTMLElement}
 */
function countRows(color, thing, most, choose) {
  const rows = PARTS.map(({ group, label, verb }) => {
    const buttons = Array.from({ length: most + 1 }, (_, count) => {
      const button = make("button", { "aria-label": `${thing.name} ${verb} at ${count}` }, String(count));
      button.onclick = () => {
        const isOn = toggle(button);
        const edit = (/** @type {string} */ rule) => withCount(rule, group, count, isOn);
        choose((params) =>
          rulesOf(params)
            .map((rule, other) => (other === color ? edit(rule) : rule))
            .join(";"),
        );
      };
      return button;
    });
    return make("div", { className: "counts" }, make("span", { className: "muted" }, swatch(thing), label), ...buttons);
  });
  return make("div", {}, ...rows);
}

/**
 * @param {Element} rows Of one color.
 * @param {string} rule
 */
function showCounts(rows, rule) {
  const groups = COUNTED.exec(rule) ?? [];
  rows.querySelectorAll(".counts").forEach((row, part) => {
    const counts = groups[PARTS[part].group];
    row.querySelectorAll("button").forEach((button, count) => press(button, counts.includes(String(count))));
  });
}

/**
 * @param {string} rule
 * @param {number} group Of `COUNTED`.
 * @param {number} count
 * @param {boolean} isOn
 * @returns {string}
 */
function withCount(rule, group, count, isOn) {
  const groups = COUNTED.exec(rule);
  if (!groups) return rule;
  groups[group] = groups[group].replace(String(count), "") + (isOn ? count : "");
  return `B${groups[1]}/S${groups[2]}${groups[3]}`;
}
