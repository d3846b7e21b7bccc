// This file draws the population chart's axes and lines.

import { isFaint } from "../board/colors.js";
import { clearedContext, formatRounded, formatShort } from "../ui/dom.js";
import { theme } from "../ui/theme.js";

/** @import { Series } from "./series.js" */

/** @typedef {{tick: number, counts: Record<string, number | null>}} Point */

/** The axis of ticks starts out this long. */
const LEAST_TICKS = 50;

/**
 * Gives a series' value at a point.
 * @param {Series} thing
 * @param {Point} point
 * @returns {number} NaN, where a measure has none.
 */
export function valueOf(thing, point) {
  return point.counts[thing.stats[0]] ?? (thing.isMeasure ? NaN : 0);
}

/**
 * Gives the nearest round number that is at least as far from 0.
 * @param {number} value
 * @returns {number}
 */
function roundOutward(value) {
  const power = 10 ** Math.floor(Math.log10(Math.abs(value)));
  const factor = [1, 1.2, 1.6, 2, 3, 4, 6, 8].find((step) => step * power >= Math.abs(value)) ?? 10;
  return value && Math.sign(value) * power * factor;
}

/**
 * @typedef {object} Scale How counts are spread over the upright axis.
 * @property {(count: number) => number} spread
 * @property {(count: number) => number} roundOutward Gives an end of the axis that has room for a count.
 * @property {(floor: number, peak: number) => number} middle Gives the count of the line between the ends.
 */

/** @type {Scale} */
const LINEAR = { spread: (count) => count, roundOutward, middle: (floor, peak) => (floor + peak) / 2 };

/** @type {Scale} It is nearly linear below 1, so that it has a place for 0 and for a negative measure. */
const LOGARITHMIC = {
  spread: (count) => Math.asinh(count),
  roundOutward: (count) => count && Math.sign(count) * 10 ** Math.ceil(Math.log10(Math.abs(count))),
  middle: (floor, peak) => (floor ? 0 : Math.min(10 ** Math.floor(Math.log10(peak) / 2), peak / 2)),
};

/** A Plot is one drawing of the chart. It holds that drawing's scales, in CSS pixels. */
export class Plot {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Point[]} points
   * @param {Series[]} scaled The axis has room for these, and for 0.
   * @param {boolean} isLogarithmic
   */
  constructor(canvas, points, scaled, isLogarithmic) {
    const { color, fontSize, fontFamily } = getComputedStyle(canvas);
    const em = parseFloat(fontSize);
    this.points = points;
    this.context = Object.assign(clearedContext(canvas), {
      font: `${fontSize} ${fontFamily}`,
      fillStyle: color,
      lineJoin: "round",
    });
    this.right = canvas.clientWidth - 1;
    this.top = 0.7 * em;
    this.bottom = canvas.clientHeight - 1.6 * em;
    this.em = em;
    this.ink = color;
    this.first = points[0].tick;
    this.last = Math.max(points[points.length - 1].tick, this.first + LEAST_TICKS);
    const values = scaled.flatMap((thing) => points.map((point) => valueOf(thing, point))).filter(Number.isFinite);
    const leastPeak = scaled[0]?.isMeasure && values.some(Boolean) ? 0 : 2;
    this.scale = isLogarithmic ? LOGARITHMIC : LINEAR;
    this.floor = this.scale.roundOutward(values.reduce((least, value) => Math.min(least, value), 0));
    this.peak = this.scale.roundOutward(values.reduce((most, value) => Math.max(most, value), leastPeak));
    this.marks = [this.floor, this.scale.middle(this.floor, this.peak), this.peak];
    this.left = Math.max(
      3.2 * em,
      ...this.marks.map((count) => this.context.measureText(formatShort(count)).width + em / 2),
    );
  }

  /** @param {number} tick */
  xOf(tick) {
    return this.left + ((this.right - this.left) * (tick - this.first)) / (this.last - this.first);
  }

  /** @param {number} count */
  yOf(count) {
    const [floor, height, peak] = [this.floor, count, this.peak].map(this.scale.spread);
    return this.bottom - ((this.bottom - this.top) * (height - floor)) / (peak - floor);
  }

  drawAxes() {
    const { context, em, left, right, bottom } = this;
    for (const count of this.marks) {
      Object.assign(context, { globalAlpha: count ? 0.18 : 0.5 }).fillRect(
        left,
        Math.round(this.yOf(count)),
        right - left,
        1,
      );
      Object.assign(context, { globalAlpha: 1, textAlign: "right" }).fillText(
        formatShort(count),
        left - em / 2,
        this.yOf(count) + em / 3,
      );
    }
    context.fillText(formatRounded(this.last), right, bottom + 1.35 * em);
    Object.assign(context, { textAlign: "left" }).fillText(
      `tick ${formatRounded(this.first)}`,
      left,
      bottom + 1.35 * em,
    );
  }

  /**
   * @param {Series} thing
   * @param {boolean} isDimmed
   */
  drawLine(thing, isDimmed) {
    const [context, color, lineWidth] = [this.context, thing.tint[theme()], this.em / 7];
    context.beginPath();
    let isAfterGap = false;
    for (const point of this.points) {
      const y = this.yOf(valueOf(thing, point));
      context[isAfterGap ? "moveTo" : "lineTo"](this.xOf(point.tick), y);
      isAfterGap = Number.isNaN(y);
    }
    context.globalAlpha = isDimmed ? 0.16 : 1;
    // A species keeps its own color, even black on black.
    if (isFaint(color)) Object.assign(context, { strokeStyle: this.ink, lineWidth: 1.9 * lineWidth }).stroke();
    Object.assign(context, { strokeStyle: color, lineWidth }).stroke();
  }

  /** @param {number} tick */
  drawCursor(tick) {
    Object.assign(this.context, { globalAlpha: 0.7 }).fillRect(
      this.xOf(tick) - 0.5,
      this.top,
      1,
      this.bottom - this.top,
    );
  }
}
