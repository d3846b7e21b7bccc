// These functions plot a sweep's means in SVG, so that each point can be a button.

import { formatShort, makeSvg } from "../ui/dom.js";

/** @import { Estimate, Means } from "../core/server-types.js" */
/** @import { Value } from "../core/types.js" */

const WIDTH = 760;
const [TOP, BOTTOM] = [12, 352];
/** The room to the right of a plot, and to the right of a heat map, whose scale stands there. */
const [MARGIN, SCALE_MARGIN] = [12, 100];
const SCALE_STEPS = 34;
/** About the most that a character takes. */
const CHARACTER_PX = 7.5;
/** Only a value as long as a whole pattern is cut. */
const LONGEST_LABEL = 40;
/** More would run into one another. */
const MOST_LABELS = 13;

/** @param {Value} value */
const spelled = (value) => (Array.isArray(value) ? value.join("+") : String(value));

/**
 * Writes a mean with its interval, as in `41.5 ±2.3`.
 * @param {Estimate} estimate
 */
export function formatEstimate({ mean, low, high }) {
  if (low === null || high === null) return formatShort(mean);
  const isLopsided = Math.abs(low + high - 2 * mean) > 0.005;
  return `${formatShort(mean)} ${isLopsided ? `(${low.toFixed(2)}–${high.toFixed(2)})` : `±${formatShort(high - mean)}`}`;
}

/**
 * Names a point by its parameters' values, as in `wolves=5, border=open`.
 * @param {Means} means
 * @param {number} point
 */
export function nameOf(means, point) {
  return means.axes.map(([name], axis) => `${name}=${spelled(valueAt(means, point, axis))}`).join(", ") || "As it is";
}

/**
 * Gives one parameter's value at a point.
 * @param {Means} means
 * @param {number} point
 * @param {number} axis
 */
function valueAt({ axes, is_sample }, point, axis) {
  const stride = is_sample ? 1 : axes.slice(axis + 1).reduce((product, [, values]) => product * values.length, 1);
  const [, values] = axes[axis];
  return values[Math.floor(point / stride) % values.length];
}

/**
 * Tells whether the points differ in more than a plot can show, so that they are scattered along one parameter.
 * @param {Means} means
 */
export const isScattered = ({ axes, is_sample }) => is_sample || axes.length > 2;

/**
 * Draws one measure of a sweep: as a heat map for a grid of two parameters, and else as points along one.
 * @param {HTMLElement} place
 * @param {Means} means
 * @param {{measure: number, axis: number, point: number}} chosen
 * @param {(point: number) => void} choose
 */
export function drawMeans(place, means, { measure, axis, point: chosen }, choose) {
  const estimates = means.points.map((point) => point[measure]);
  const isMap = means.axes.length === 2 && !isScattered(means);
  const { scenery, marks, height } = isMap
    ? heatMap(means, estimates, measure)
    : curve(means, estimates, measure, axis);
  const buttons = estimates.flatMap((estimate, point) => {
    if (!estimate) return [];
    const title = makeSvg("title", {}, `${nameOf(means, point)}: ${formatEstimate(estimate)}`);
    const state = { role: "button", tabindex: 0, "aria-pressed": String(point === chosen), "data-point": point };
    return makeSvg("g", state, title, ...marks(point, estimate));
  });
  const pointOf = (/** @type {EventTarget | null} */ target) =>
    target instanceof Element ? target.closest("[data-point]")?.getAttribute("data-point") : undefined;
  const focused = pointOf(document.activeElement);
  place.replaceChildren(makeSvg("svg", { viewBox: `0 0 ${WIDTH} ${height}`, class: "means" }, ...scenery, ...buttons));
  buttons.find((button) => button.dataset.point === focused)?.focus();
  const pick = (/** @type {Event} */ { target }) => pointOf(target) && choose(Number(pointOf(target)));
  // Not a click, which is lost if the plot is drawn again before the release.
  place.onpointerdown = (event) => void pick(event);
  place.onkeydown = (event) => void (["Enter", " "].includes(event.key) && pick(event));
}

/** @typedef {[name: string, values: Value[]]} Axis */
/** @typedef {{height: number, scenery: SVGElement[], marks: (point: number, estimate: Estimate) => SVGElement[]}} Figure */

/**
 * @param {number} x
 * @param {number} y
 * @param {string} words
 * @param {Record<string, string>} more
 */
const text = (x, y, words, more = {}) => makeSvg("text", { x, y, ...more }, words);

/**
 * @param {Axis} axis
 * @returns {{place: number, words: string}[]} The values that get a label.
 */
function labelsOf([, values]) {
  const every = Math.ceil(values.length / MOST_LABELS);
  const cut = (/** @type {string} */ words) =>
    words.length > LONGEST_LABEL ? `…${words.slice(1 - LONGEST_LABEL)}` : words;
  return values.flatMap((value, place) => (place % every ? [] : { place, words: cut(spelled(value)) }));
}

/**
 * A Layout is the room around a plot, which is as much as its labels need. Those below are slanted if they would run
 * together.
 */
class Layout {
  /**
   * @param {Axis} across
   * @param {Axis} up
   * @param {number} margin On the right.
   */
  constructor(across, up, margin) {
    const [below, beside] = [across, up].map(
      (axis) => CHARACTER_PX * Math.max(...labelsOf(axis).map(({ words }) => words.length)),
    );
    this.across = across;
    this.up = up;
    this.right = WIDTH - margin;
    this.left = Math.max(72, beside + 32);
    this.isSlanted = below * labelsOf(across).length > this.right - this.left - 40;
    const slant = this.isSlanted ? below * Math.SQRT1_2 : 0;
    this.left = Math.max(this.left, slant);
    this.height = BOTTOM + 48 + slant;
  }

  /**
   * @param {(place: number) => number} xOf
   * @param {(place: number) => number} yOf
   * @returns {SVGElement[]}
   */
  labels(xOf, yOf) {
    const slanted = (/** @type {number} */ x) => ({ class: "end", transform: `rotate(-45 ${x} ${BOTTOM + 14})` });
    return [
      ...labelsOf(this.across).map(({ place, words }) =>
        text(xOf(place), BOTTOM + 14, words, this.isSlanted ? slanted(xOf(place)) : {}),
      ),
      ...labelsOf(this.up).map(({ place, words }) => text(this.left - 8, yOf(place), words, { class: "end" })),
      text((this.left + this.right) / 2, this.height - 10, this.across[0], { class: "name" }),
      uprightName(8, this.up[0]),
    ];
  }
}

/**
 * @param {number} x
 * @param {string} name
 */
function uprightName(x, name) {
  return text(0, 0, name, { class: "name", transform: `translate(${x} ${(TOP + BOTTOM) / 2}) rotate(-90)` });
}

/**
 * Gives round numbers in about five even steps, which span a range.
 * @param {number} least
 * @param {number} most
 * @returns {number[]}
 */
function roundSteps(least, most) {
  const span = most - least || 1;
  const unit = 10 ** Math.floor(Math.log10(span / 5));
  const step = unit * ([1, 2, 5].find((factor) => 5 * factor * unit >= span) ?? 10);
  const first = Math.floor(least / step);
  const count = Math.max(Math.ceil(most / step) - first, 1) + 1;
  return Array.from({ length: count }, (_, place) => Number(((first + place) * step).toPrecision(12)));
}

/**
 * Gives the values that are written along a parameter, and where each of those and each point stands, from 0 to 1.
 * @param {Means} means
 * @param {number} axis
 * @returns {{across: Axis, ofLabel: (place: number) => number, ofPoint: (point: number) => number}}
 */
function scaleOf(means, axis) {
  if (!means.axes.length) return { across: ["", [""]], ofLabel: () => 0.5, ofPoint: () => 0.5 };
  const [name, values] = means.axes[axis];
  const words = [...new Set(values.map(spelled))];
  const numberOf = (/** @type {Value} */ value) => (typeof value === "number" ? value : words.indexOf(spelled(value)));
  const rangeOf = (/** @type {Value[]} */ some) => [Math.min(...some.map(numberOf)), Math.max(...some.map(numberOf))];
  const [low, high] = rangeOf(values);
  const labels = typeof values[0] !== "number" ? words : means.is_sample ? roundSteps(low, high) : values;
  const [least, most] = rangeOf(labels);
  const of = (/** @type {Value} */ value) => (most > least ? (numberOf(value) - least) / (most - least) : 0.5);
  return {
    across: [name, labels],
    ofLabel: (place) => of(labels[place]),
    ofPoint: (point) => of(valueAt(means, point, axis)),
  };
}

/**
 * Plots the means along one parameter. A line joins them if they differ in nothing else.
 * @param {Means} means
 * @param {(Estimate | null)[]} estimates
 * @param {number} measure
 * @param {number} axis
 * @returns {Figure}
 */
function curve(means, estimates, measure, axis) {
  const { across, ofLabel, ofPoint } = scaleOf(means, axis);
  const known = estimates.flatMap((one) => one ?? []);
  const lowest = Math.min(...known.map(({ mean, low }) => (mean < 0 ? (low ?? mean) : 0)), 0);
  const levels = roundSteps(lowest, Math.max(...known.map(({ mean, high }) => high ?? mean), 0));
  const [floor, ceiling] = [levels[0], levels[levels.length - 1]];
  const yOf = (/** @type {number} */ number) =>
    BOTTOM - ((BOTTOM - TOP) * Math.max(number - floor, 0)) / (ceiling - floor);

  const layout = new Layout(across, [means.measures[measure], levels.map(formatShort)], MARGIN);
  const { left, right } = layout;
  const inset = Math.max(40, (right - left) / across[1].length / 2);
  const xAt = (/** @type {number} */ share) => left + inset + (right - left - 2 * inset) * share;
  const xOf = (/** @type {number} */ point) => xAt(ofPoint(point));
  const grid = makeSvg("path", { class: "grid", d: levels.map((level) => `M${left} ${yOf(level)}H${right}`).join("") });
  const isJoined = typeof across[1][0] === "number" && !isScattered(means);
  const corners = estimates.flatMap((one, point) => (one && isJoined ? [[xOf(point), yOf(one.mean)]] : []));
  const line = makeSvg("polyline", {
    class: "line",
    points: corners.sort((one, other) => one[0] - other[0]).join(" "),
  });
  return {
    height: layout.height,
    scenery: [
      grid,
      line,
      ...layout.labels(
        (place) => xAt(ofLabel(place)),
        (place) => yOf(levels[place]),
      ),
    ],
    marks: (point, { mean, low, high }) => [
      makeSvg("path", { class: "interval", d: `M${xOf(point)} ${yOf(low ?? mean)}V${yOf(high ?? mean)}` }),
      makeSvg("circle", { class: "reach", cx: xOf(point), cy: yOf(mean), r: isScattered(means) ? 7 : 14 }),
      makeSvg("circle", { class: "dot", cx: xOf(point), cy: yOf(mean), r: 4.5 }),
    ],
  };
}

/**
 * @param {Means} means
 * @param {(Estimate | null)[]} estimates
 * @param {number} measure
 * @returns {Figure}
 */
function heatMap({ axes: [across, up], measures }, estimates, measure) {
  const layout = new Layout(across, up, SCALE_MARGIN);
  const { left, right } = layout;
  const [columns, rows] = [across[1].length, up[1].length];
  const [width, height] = [(right - left) / columns, (BOTTOM - TOP) / rows];
  const xOf = (/** @type {number} */ column) => left + (column + 0.5) * width;
  const yOf = (/** @type {number} */ row) => BOTTOM - (row + 0.5) * height;
  const known = estimates.flatMap((one) => (one ? [one.mean] : []));
  const [least, most] = [Math.min(...known), Math.max(...known)];
  const frame = makeSvg("rect", { class: "grid", x: left, y: TOP, width: right - left, height: BOTTOM - TOP });
  return {
    height: layout.height,
    scenery: [frame, ...layout.labels(xOf, yOf), ...(known.length ? colorScale(measures[measure], least, most) : [])],
    marks(point, { mean }) {
      const [x, y] = [xOf(Math.floor(point / rows)), yOf(point % rows)];
      const shade = (mean - least) / (most - least || 1);
      const fill = colorOf(shade);
      const cell = makeSvg("rect", { class: "cell", x: x - width / 2, y: y - height / 2, width, height, fill });
      const hasRoom = width > 36 && height > 16;
      return hasRoom ? [cell, text(x, y, formatShort(mean), { class: shade > 0.45 ? "on-light" : "on-dark" })] : [cell];
    },
  };
}

/**
 * @param {number} shade From 0, for the least mean, to 1.
 * @returns {string}
 */
function colorOf(shade) {
  return `oklch(${0.3 + 0.62 * shade} ${0.08 + 0.09 * shade} ${275 - 165 * shade})`;
}

/**
 * The bar beside a heat map that says which color is which mean.
 * @param {string} measure
 * @param {number} least
 * @param {number} most
 * @returns {SVGElement[]}
 */
function colorScale(measure, least, most) {
  const [x, height] = [WIDTH - SCALE_MARGIN + 16, (BOTTOM - TOP) / SCALE_STEPS];
  const span = most > least ? 1 : 0;
  const steps = Array.from({ length: SCALE_STEPS }, (_, step) => {
    const fill = colorOf((span * step) / (SCALE_STEPS - 1));
    return makeSvg("rect", {
      x,
      y: BOTTOM - (step + 1) * height,
      width: 14,
      height,
      fill,
      "shape-rendering": "crispEdges",
    });
  });
  const labels = (span ? [0, 0.5, 1] : [0.5]).map((shade) =>
    text(x + 20, BOTTOM - shade * (BOTTOM - TOP), formatShort(least + shade * (most - least)), { class: "start" }),
  );
  return [makeSvg("g", { class: "scale" }, ...steps, ...labels, uprightName(WIDTH - 8, measure))];
}
