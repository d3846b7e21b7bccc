// A sweep's means: a curve for one varied parameter, and a heat map for two. Each point is a button.

import { drawn, formatShort } from "../dom.js";

/** @import { Estimate, Means, Value } from "../types.js" */

const [WIDTH, HEIGHT] = [760, 400];
const [LEFT, TOP, RIGHT, BOTTOM] = [72, 12, 748, 352];
/** More would run into one another. */
const MOST_LABELS = 13;

/** @param {Value} value */
const spelled = (value) => (Array.isArray(value) ? value.join("+") : String(value));

/**
 * As in `41.5 ±2.3`.
 * @param {Estimate} estimate
 */
export function inWords({ mean, low, high }) {
  if (low === null || high === null) return formatShort(mean);
  const isLopsided = Math.abs(low + high - 2 * mean) > 0.005;
  return `${formatShort(mean)} ${isLopsided ? `(${low.toFixed(2)}–${high.toFixed(2)})` : `±${formatShort(high - mean)}`}`;
}

/**
 * As in `wolves=5, border=open`.
 * @param {Means} means
 * @param {number} point
 */
export function nameOf({ axes }, point) {
  let stride = axes.reduce((product, [, values]) => product * values.length, 1);
  const parts = axes.map(([name, values]) => {
    stride /= values.length;
    return `${name}=${spelled(values[Math.floor(point / stride) % values.length])}`;
  });
  return parts.join(", ") || "As it is";
}

/**
 * @param {HTMLElement} place
 * @param {Means} means
 * @param {number} measure
 * @param {number} chosen
 * @param {(point: number) => void} choose
 */
export function drawMeans(place, means, measure, chosen, choose) {
  const estimates = means.points.map((point) => point[measure]);
  const { scenery, marks } = means.axes.length === 2 ? heatMap(means, estimates) : curve(means, estimates, measure);
  const buttons = estimates.flatMap((estimate, point) => {
    if (!estimate) return [];
    const title = drawn("title", {}, `${nameOf(means, point)}: ${inWords(estimate)}`);
    const state = { role: "button", tabindex: 0, "aria-pressed": String(point === chosen), "data-point": point };
    return drawn("g", state, title, ...marks(point, estimate));
  });
  const pointOf = (/** @type {EventTarget | null} */ target) =>
    target instanceof Element ? target.closest("[data-point]")?.getAttribute("data-point") : undefined;
  const focused = pointOf(document.activeElement);
  place.replaceChildren(drawn("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, class: "means" }, ...scenery, ...buttons));
  buttons.find((button) => button.dataset.point === focused)?.focus();
  const pick = (/** @type {Event} */ { target }) => pointOf(target) && choose(Number(pointOf(target)));
  // Not a click, which is lost if the plot is drawn again before the release.
  place.onpointerdown = (event) => void pick(event);
  place.onkeydown = (event) => void (["Enter", " "].includes(event.key) && pick(event));
}

/** @typedef {{scenery: SVGElement[], marks: (point: number, estimate: Estimate) => SVGElement[]}} Figure */

/**
 * @param {number} x
 * @param {number} y
 * @param {string} words
 * @param {Record<string, string>} more
 */
const text = (x, y, words, more = {}) => drawn("text", { x, y, ...more }, words);

/**
 * @param {[string, Value[]]} axis
 * @param {(place: number) => number} position
 * @param {boolean} isUpright
 * @returns {SVGElement[]}
 */
function labels([name, values], position, isUpright = false) {
  const every = Math.ceil(values.length / MOST_LABELS);
  const room = isUpright ? 7 : Math.floor((90 * every) / values.length);
  const ticks = values.flatMap((value, place) => {
    const words = spelled(value).length > room ? `…${spelled(value).slice(1 - room)}` : spelled(value);
    if (place % every) return [];
    return isUpright
      ? text(LEFT - 8, position(place), words, { class: "end" })
      : text(position(place), BOTTOM + 14, words);
  });
  const upright = { class: "name", transform: `translate(8 ${(TOP + BOTTOM) / 2}) rotate(-90)` };
  return [
    ...ticks,
    isUpright ? text(0, 0, name, upright) : text((LEFT + RIGHT) / 2, HEIGHT - 10, name, { class: "name" }),
  ];
}

/**
 * With no varied parameter, or more than two, the combinations stand in a row.
 * @param {Means} means
 * @param {(Estimate | null)[]} estimates
 * @param {number} measure
 * @returns {Figure}
 */
function curve(means, estimates, measure) {
  const count = means.axes.reduce((product, [, values]) => product * values.length, 1);
  /** @type {[string, Value[]]} */
  const axis =
    means.axes.length === 1 ? means.axes[0] : ["combination", Array.from({ length: count }, (_, at) => `${at + 1}`)];
  const numbers = axis[1].map((value, place) => (typeof value === "number" ? value : place));
  const [least, most] = [Math.min(...numbers), Math.max(...numbers)];
  const xOf = (/** @type {number} */ place) =>
    LEFT + 40 + (RIGHT - LEFT - 80) * (most > least ? (numbers[place] - least) / (most - least) : 0.5);
  const highest = Math.max(...estimates.map((one) => one?.high ?? one?.mean ?? 0), 0) || 1;
  const unit = 10 ** Math.floor(Math.log10(highest / 5));
  const step = unit * ([1, 2, 5].find((factor) => 5 * factor * unit >= highest) ?? 10);
  const lines = Math.ceil(highest / step);
  const yOf = (/** @type {number} */ number) => BOTTOM - ((BOTTOM - TOP) * Math.max(number, 0)) / (lines * step);

  const levels = Array.from({ length: lines + 1 }, (_, line) => line * step);
  const grid = drawn("path", { class: "grid", d: levels.map((level) => `M${LEFT} ${yOf(level)}H${RIGHT}`).join("") });
  const corners = estimates.flatMap((one, place) =>
    one && typeof axis[1][0] === "number" ? [[xOf(place), yOf(one.mean)]] : [],
  );
  const line = drawn("polyline", { class: "line", points: corners.sort((one, other) => one[0] - other[0]).join(" ") });
  const scale = labels([means.measures[measure], levels.map(formatShort)], (place) => yOf(levels[place]), true);
  return {
    scenery: [grid, line, ...scale, ...labels(axis, xOf)],
    marks: (point, { mean, low, high }) => [
      drawn("path", { class: "interval", d: `M${xOf(point)} ${yOf(low ?? mean)}V${yOf(high ?? mean)}` }),
      drawn("circle", { class: "reach", cx: xOf(point), cy: yOf(mean), r: 14 }),
      drawn("circle", { class: "dot", cx: xOf(point), cy: yOf(mean), r: 4.5 }),
    ],
  };
}

/**
 * @param {Means} means
 * @param {(Estimate | null)[]} estimates
 * @returns {Figure}
 */
function heatMap({ axes: [across, up] }, estimates) {
  const [columns, rows] = [across[1].length, up[1].length];
  const [width, height] = [(RIGHT - LEFT) / columns, (BOTTOM - TOP) / rows];
  const xOf = (/** @type {number} */ column) => LEFT + (column + 0.5) * width;
  const yOf = (/** @type {number} */ row) => BOTTOM - (row + 0.5) * height;
  const known = estimates.flatMap((one) => (one ? [one.mean] : []));
  const [least, most] = [Math.min(...known), Math.max(...known)];
  const frame = drawn("rect", { class: "grid", x: LEFT, y: TOP, width: RIGHT - LEFT, height: BOTTOM - TOP });
  return {
    scenery: [frame, ...labels(across, xOf), ...labels(up, yOf, true)],
    marks(point, { mean }) {
      const [x, y] = [xOf(Math.floor(point / rows)), yOf(point % rows)];
      const shade = (mean - least) / (most - least || 1);
      const fill = `oklch(${0.3 + 0.62 * shade} ${0.08 + 0.09 * shade} ${275 - 165 * shade})`;
      const cell = drawn("rect", { class: "cell", x: x - width / 2, y: y - height / 2, width, height, fill });
      const hasRoom = width > 36 && height > 16;
      return hasRoom ? [cell, text(x, y, formatShort(mean), { class: shade > 0.45 ? "on-light" : "on-dark" })] : [cell];
    },
  };
}
