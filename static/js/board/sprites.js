// Sprites are the small pictures of cells and agents. Each is drawn once for a size and a color, and then cached.

import { contextOf, make } from "../ui/dom.js";
import { theme } from "../ui/theme.js";
import { brightness, isFaint } from "./colors.js";
import { isShape, shapeBytes } from "./shapes.js";

/** @import { LegendEntry, Looks } from "../core/server-types.js" */
/** @typedef {{icon: string, color: string, dim?: boolean, isShape?: boolean} & Partial<Looks>} Style */

const GLYPHS_FROM_PX = 12;
const MOST_SPRITES = 600;

/** Outlines in a box of 24 x 24. */
const PATHS = new Map(
  Object.entries({
    dot: "M12 7.5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 0 0 0-9z",
    leaf: "M2.5 21.5C1 8 8 1.5 22 2c.5 14-6 21-19.5 19.5z",
    hare: "M4.5 1q4 0 5.5 7.5h4Q15.5 1 19.5 1q2 4.5-1.5 9.5c5.5 5 2 12.5-6 12.5S.5 15.5 6 10.5Q2.5 5.5 4.5 1z",
    sheep:
      "M4.5 7a4 4 0 0 1 6.5-2.5a4 4 0 0 1 6 1c3-2 7 1 6.5 4.5c-.3 2-2.5 2.5-3.5 2a4.5 4.5 0 0 1-3 5.5V22h-3v-4H9v4H6v-4.5A5.5 5.5 0 0 1 4.5 7z",
    wolf: "M2 1.5l6.5 5h7l6.5-5v11L12 23 2 12.5z",
    badge: "M7 1h10a6 6 0 0 1 6 6v10a6 6 0 0 1-6 6H7a6 6 0 0 1-6-6V7a6 6 0 0 1 6-6z",
  }).map(([icon, path]) => [icon, new Path2D(path)]),
);
/** The badge of an agent that faces somewhere, for each direction. Its tip is in front. */
const POINTED_BADGES = new Map(
  ["north", "east", "south", "west"].map((facing, quarters) => {
    const path = new Path2D();
    const turn = new DOMMatrix()
      .translate(12, 12)
      .rotate(90 * quarters)
      .translate(-12, -12);
    path.addPath(new Path2D("M12 .5L23 10v11a2 2 0 0 1-2 2H3a2 2 0 0 1-2-2V10z"), turn);
    return [facing, path];
  }),
);
const HEART = new Path2D("M18.5 11.5L14 6.5a3 3 0 0 1 4.5-4a3 3 0 0 1 4.5 4z");
const MOON = new Path2D("M6 .5a5 5 0 1 0 5 6.5A4.5 4.5 0 0 1 6 .5z");

/** @type {Map<string, HTMLCanvasElement>} */
const cache = new Map();
/** @type {WeakMap<HTMLCanvasElement, Uint32Array>} */
const pixelCache = new WeakMap();

/**
 * Gives the style of a legend entry in the present theme. An agent's own looks override the entry's.
 * @param {LegendEntry} thing
 * @param {Looks | null} [looks]
 * @returns {Style}
 */
export function styleOf(thing, looks) {
  const { icon, glyph, value, tint } = thing;
  if (value === null && isShape(icon)) return { icon, glyph, color: looks?.color ?? tint[theme()], isShape: true };
  return { icon, color: tint[theme()], glyph, ...looks };
}

/**
 * Gives a style's picture at a size, from the cache if it is there.
 * @param {Style} style
 * @param {number} size In device pixels.
 * @returns {HTMLCanvasElement}
 */
export function sprite(style, size) {
  const { icon, color, dim, asleep, mating, facing, glyph } = style;
  const key = [theme(), size, icon, color, dim, asleep, mating, facing, glyph, style.isShape].join();
  if (cache.size > MOST_SPRITES) cache.clear();
  const drawn = cache.get(key) ?? draw(style, size);
  cache.set(key, drawn);
  return drawn;
}

/**
 * Gives a style's picture as an array of pixels, for the painter to copy.
 * @param {Style} style
 * @param {number} size
 * @returns {Uint32Array} Its sprite, row by row.
 */
export function pixelsOf(style, size) {
  if (style.isShape) return new Uint32Array(shapeBytes(style, size).buffer);
  const canvas = sprite(style, size);
  const pixels =
    pixelCache.get(canvas) ?? new Uint32Array(contextOf(canvas).getImageData(0, 0, size, size).data.buffer);
  pixelCache.set(canvas, pixels);
  return pixels;
}

/**
 * Makes the picture that stands for a legend entry in lists and on the toolbar.
 * @param {LegendEntry} thing
 * @returns {HTMLCanvasElement}
 */
export function swatch(thing) {
  const style = styleOf(thing);
  const canvas = draw(style, Math.round(44 * devicePixelRatio), 0.84);
  const className = thing.value !== null && isFaint(style.color) ? "swatch faint" : "swatch";
  canvas.setAttribute("aria-hidden", "true");
  return Object.assign(canvas, { className });
}

/**
 * @param {Style} style
 * @param {number} size
 * @param {number} fill How much of the size a square takes.
 * @returns {HTMLCanvasElement}
 */
function draw(style, size, fill = 1) {
  const canvas = make("canvas", { width: size, height: size });
  const context = contextOf(canvas, { willReadFrequently: true });
  if (style.isShape) {
    context.putImageData(new ImageData(shapeBytes(style, size), size), 0, 0);
    return canvas;
  }
  Object.assign(context, { fillStyle: style.color, globalAlpha: style.dim ? 0.16 : 1 });
  const path = style.facing ? POINTED_BADGES.get(style.facing) : PATHS.get(style.icon);
  if (!path) {
    // Whole pixels, so that the gaps between cells are crisp and even.
    const side = Math.round(size * fill) - Math.max(1, Math.round(size / 14));
    const start = Math.floor((size - side) / 2);
    context.roundRect(start, start, side, side, size / 6);
    context.fill();
    return canvas;
  }
  context.scale(size / 24, size / 24);
  context.lineJoin = "round";
  context.globalAlpha *= style.asleep ? 0.5 : 1;
  context.fill(path);
  if (style.icon === "badge") decorate(context, path, style, size);
  return canvas;
}

/**
 * A badge may have any color, the board's too, so it gets an outline.
 * @param {CanvasRenderingContext2D} context
 * @param {Path2D} path
 * @param {Style} style
 * @param {number} size
 */
function decorate(context, path, style, size) {
  const isDark = theme() === "dark";
  context.strokeStyle = isDark ? "#e8efe980" : "#16201b99";
  context.lineWidth = Math.max(1.2, 24 / size);
  context.stroke(path);
  if (style.glyph && size >= GLYPHS_FROM_PX) {
    Object.assign(context, { font: "700 16px system-ui, sans-serif", textAlign: "center" });
    context.fillStyle = brightness(style.color) > 150 ? "#000" : "#fff";
    const { actualBoundingBoxAscent: above, actualBoundingBoxDescent: below } = context.measureText(style.glyph);
    context.fillText(style.glyph, 12, 12 + (above - below) / 2, 19);
  }
  Object.assign(context, {
    globalAlpha: style.dim ? 0.16 : 1,
    lineWidth: 2.5,
    strokeStyle: isDark ? "#121b18" : "#fffefa",
  });
  if (style.asleep) mark(context, MOON, isDark ? "#7cc4ff" : "#0b63b6");
  if (style.mating) mark(context, HEART, "#ff5c9d");
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Path2D} path
 * @param {string} color
 */
function mark(context, path, color) {
  context.fillStyle = color;
  context.stroke(path);
  context.fill(path);
}
