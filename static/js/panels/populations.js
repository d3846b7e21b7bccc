// The populations list has a row for each series. It is the legend and the scoreboard too.

import { swatch } from "../board/sprites.js";
import { player } from "../sharing/access.js";
import { byId, icon, make, press, setText } from "../ui/dom.js";
import { onThemeChange } from "../ui/theme.js";
import { formatStat, isScored, labelOf, seriesOf } from "./series.js";

/** @import { Board } from "../board/board.js" */
/** @import { World } from "../core/world.js" */
/** @import { Series } from "./series.js" */

/** @typedef {{thing: Series, element: HTMLTableRowElement, button: HTMLElement, cells: HTMLElement[]}} Row */

/** This many take the place of the chart on the projector. */
const MANY_SPECIES = 8;

/**
 * Builds the rows, and keeps their counts and their order up to date. A click on a row dims all the others on the
 * board.
 * @param {World} world
 * @param {Board} board
 * @param {() => void} onHighlight
 */
export function setUpPopulations(world, board, onHighlight) {
  /** @type {Set<string>} A row stays once it has appeared, so that the panel does not jump about. */
  const seen = new Set();
  /** @type {Row[]} */
  let rows = [];
  const ranked = make("tbody");

  function build() {
    rows = seriesOf(world).map(rowOf);
    for (const { thing, element } of rows)
      element.onclick = () => highlight(board.highlighted === thing.name ? "" : thing.name);
    highlight(rows.some(({ thing }) => thing.name === board.highlighted) ? board.highlighted : "");
    const scored = rows.filter(({ thing }) => isScored(thing));
    ranked.replaceChildren();
    byId("standings", HTMLElement).classList.toggle("crowded", scored.length >= MANY_SPECIES);
    byId("scoreboard", HTMLElement).replaceChildren(...(scored.length ? [headOf(scored[0].thing), ranked] : []));
    const counted = rows.filter((row) => !isScored(row.thing)).map((row) => row.element);
    byId("populations", HTMLElement).replaceChildren(make("tbody", {}, ...counted));
    update();
  }

  /** @param {string} name All others are dimmed. */
  function highlight(name) {
    board.highlighted = name;
    for (const { thing, element, button } of rows) {
      press(button, thing.name === name);
      element.classList.toggle("dimmed", Boolean(name) && thing.name !== name);
    }
    board.redraw();
    onHighlight();
  }

  function update() {
    for (const { thing, element, cells } of rows) {
      const counts = thing.stats.map((stat) => world.count(stat));
      if (counts.some(Boolean)) seen.add(thing.name);
      element.hidden = !thing.expected && !seen.has(thing.name);
      counts.forEach((count, column) => setText(cells[column], formatStat(count)));
    }
    const score = (/** @type {Row} */ { thing }) => world.count(thing.stats[thing.stats.length - 1]) ?? 0;
    const order = rows.filter(({ thing }) => isScored(thing)).sort((one, other) => score(other) - score(one));
    if (order.some((row, place) => ranked.children[place] !== row.element)) {
      ranked.replaceChildren(...order.map((row) => row.element));
    }
  }

  world.on("switch", () => seen.clear());
  let built = "";
  world.on("heading", () => {
    // Not for other news, which would take the focus away.
    const wanted = world.name + JSON.stringify(seriesOf(world));
    if (built !== wanted) build();
    built = wanted;
  });
  world.on("frame", update);
  onThemeChange(build);
}

/**
 * @param {Series} thing
 * @returns {Row}
 */
function rowOf(thing) {
  const cells = thing.stats.map(() => make("td"));
  const label = labelOf(thing);
  const [verb, title, picture] = thing.isMeasure
    ? ["Chart", "Show it in the chart", icon("chart")]
    : ["Highlight", "Dim the others", swatch(thing)];
  const button = make(
    "button",
    { "aria-label": `${verb} ${label}`, title },
    picture,
    make("span", {}, thing.isMeasure ? label.replaceAll("_", " ") : label),
  );
  const className = thing.name === player() ? "own" : "";
  return { thing, element: make("tr", { className }, make("th", { scope: "row" }, button), ...cells), button, cells };
}

/**
 * A stat such as "Ant.kills" heads its column as "kills".
 * @param {Series} thing
 * @returns {HTMLElement}
 */
function headOf(thing) {
  const labels = thing.stats.map((stat) => make("th", { scope: "col" }, stat.slice(stat.lastIndexOf(".") + 1)));
  return make("thead", {}, make("tr", {}, make("td"), ...labels));
}
