// These functions draw marks on top of the world. Each mark has two colors, so that it shows on any cell.

import { theme } from "../ui/theme.js";

/** @import { Cell } from "../core/types.js" */
/** @import { Camera } from "./camera.js" */

const ACCENT = { dark: "#7cc4ff", light: "#0b63b6" };
const BOARD = { dark: "#121b18", light: "#fffefa" };
const ARROW = new Path2D("M0 0l3.5 14 3-5.5 6-2z");

/**
 * Strokes the context's path so that it shows on anything.
 * @param {CanvasRenderingContext2D} context
 */
function stroke(context) {
  for (const [colors, width] of /** @type {const} */ ([
    [BOARD, 5],
    [ACCENT, 2],
  ])) {
    Object.assign(context, { strokeStyle: colors[theme()], lineWidth: width * devicePixelRatio });
    context.stroke();
  }
}

/**
 * Draws a frame around a rectangle of cells.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Cell} first Top left.
 * @param {Cell} last Bottom right, included.
 */
export function drawOutline(context, camera, first, last) {
  const [[left, top], [right, bottom]] = [camera.pixelOf(first), camera.pixelOf(last, 1)].map((pixel) =>
    camera.nearBoard(pixel),
  );
  const gap = 2.5 * devicePixelRatio;
  context.beginPath();
  context.roundRect(left - gap, top - gap, right - left + 2 * gap, bottom - top + 2 * gap, gap);
  stroke(context);
}

/**
 * Draws a ring around a cell, to mark the agent that is followed.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Cell} cell
 */
export function drawRing(context, camera, cell) {
  const [x, y] = camera.pixelOf(cell, 0.5);
  context.beginPath();
  context.arc(x, y, 0.72 * camera.scale + 5 * devicePixelRatio, 0, 2 * Math.PI);
  stroke(context);
}

/**
 * Draws another person's pointer, with their name.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Cell} cell
 * @param {string} name
 * @param {string} color A light one.
 */
export function drawPointer(context, camera, cell, name, color) {
  const [x, y] = camera.pixelOf(cell, 0.5);
  context.save();
  context.transform(devicePixelRatio, 0, 0, devicePixelRatio, x, y);
  Object.assign(context, {
    fillStyle: color,
    strokeStyle: "#16201b",
    lineWidth: 1,
    font: "600 12px system-ui, sans-serif",
  });
  const label = new Path2D(ARROW);
  if (name) label.roundRect(10, 13, context.measureText(name).width + 12, 20, 6);
  context.stroke(label);
  context.fill(label);
  context.fillStyle = "#16201b";
  context.fillText(name, 16, 27);
  context.restore();
}
