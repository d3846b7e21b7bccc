// The rule editor: rules by name, and for each color a row of counts to survive at and one to be born at.

import { make, press } from "./dom.js";
import { swatch } from "./sprites.js";

/** @import { Choose, Control } from "./fields.js" */
/** @import { Heading, Param, Thing, Value } from "./types.js" */

/** Counts alone, with any number of states and any neighbors after them. */
const COUNTED = /^B(\d*)\/S(\d*)((?:\/C\d+)?([VH]?))$/;
/** @type {Record<string, number>} */
const NEIGHBORS = { "": 8, H: 6, V: 4 };

/**
 * @param {Param} param
 * @param {HTMLInputElement} main Takes any rule as text.
 * @param {Choose} choose
 * @returns {Control}
 */
export function ruleControl({ named = [] }, main, choose) {
  const options = named.map(([name, rule]) => make("option", { value: rule }, name));
  const other = make("option", { value: "", disabled: true }, "A rule of your own");
  const names = make("select", { ariaLabel: "Named rule", onchange: () => choose(names.value) }, other, ...options);
  const rows = make("div");
  /** @type {string[]} One for each color in play. */
  let rules = [];

  /**
   * @param {number} color
   * @param {number} part 1 for birth, and 2 for survival.
   * @param {number} count
   */
  function toggle(color, part, count) {
    const parts = [...(COUNTED.exec(rules[color]) ?? [])];
    parts[part] = parts[part].includes(String(count)) ? parts[part].replace(String(count), "") : parts[part] + count;
    rules[color] = `B${parts[1]}/S${parts[2]}${parts[3]}`;
    choose(rules.join(";"));
  }

  /**
   * @param {Thing} thing
   * @param {number} color
   * @returns {HTMLElement[]}
   */
  function rowsOf(thing, color) {
    const parts = COUNTED.exec(rules[color]);
    if (!parts)
      return [make("p", { className: "muted" }, "Its letters pick arrangements of neighbors, so edit it as text.")];
    return /** @type {const} */ ([
      [2, "survives"],
      [1, "is born"],
    ]).map(([part, verb]) => {
      const buttons = Array.from({ length: NEIGHBORS[parts[4]] + 1 }, (_, count) => {
        const button = make(
          "button",
          { ariaLabel: `${thing.name} ${verb} at ${count}`, onclick: () => toggle(color, part, count) },
          String(count),
        );
        press(button, parts[part].includes(String(count)));
        return button;
      });
      const label = make("span", { className: "muted" }, swatch(thing), part === 1 ? "Born" : "Survives");
      return make("div", { className: "counts" }, label, ...buttons);
    });
  }

  /**
   * @param {Value} value
   * @param {Heading} heading
   */
  function show(value, { params, description }) {
    const [listed, focused] = [String(value).split(";"), document.activeElement?.ariaLabel];
    rules = Array.from(
      { length: Math.max(Number(params.colors), listed.length) },
      (_, color) => listed[color] ?? listed[0],
    );
    main.value = String(value);
    names.value = named.some(([, rule]) => rule === value) ? main.value : "";
    rows.replaceChildren(...description.legend.slice(0, rules.length).flatMap(rowsOf));
    [...rows.querySelectorAll("button")].find((button) => button.ariaLabel === focused)?.focus();
  }

  return { main, more: make("div", { className: "rule" }, names, rows), follows: "colors", show };
}
