// Draws tiles: flat pixels while cells are small, and shapes once there is room.

import { make, penOf } from "./dom.js";
import { channels, sprite, styleOf } from "./sprites.js";
import { theme } from "./theme.js";

/** @import { Style } from "./sprites.js" */
/** @import { Shade, Thing, Tile } from "./types.js" */

export const SHAPES_FROM_PX = 6;
/** Below this size, animals are drawn a little larger than their cells, so that their shapes show. */
const ROOMY_PX = 12;

const scratch = make("canvas", { width: 256, height: 256 });

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Tile} tile
 * @param {Shade[]} palette
 * @param {number} scale Device pixels to a cell.
 */
export function drawGround(pen, tile, palette, scale) {
  if (scale < SHAPES_FROM_PX) return drawPixels(pen, tile, palette, scale);
  const sprites = palette.map(({ icon, tint }) => sprite({ icon, color: tint[theme()] }, scale));
  for (let y = 0, cell = 0; y < tile.height; y++) {
    for (let x = 0; x < tile.width; x++, cell++) {
      const index = tile.ground[cell];
      if (index) pen.drawImage(sprites[index], (tile.x + x) * scale, (tile.y + y) * scale);
    }
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Tile} tile
 * @param {Shade[]} palette
 * @param {number} scale
 */
function drawPixels(pen, tile, palette, scale) {
  const bytes = palette.flatMap(({ tint }, index) => [...channels(tint[theme()]), index ? 255 : 0]);
  const colors = new Uint32Array(Uint8Array.from(bytes).buffer);
  const image = new ImageData(tile.width, tile.height);
  const pixels = new Uint32Array(image.data.buffer);
  for (let cell = 0; cell < pixels.length; cell++) pixels[cell] = colors[tile.ground[cell]];
  penOf(scratch).putImageData(image, 0, 0);

  // Edges are rounded, not sizes, so that neighboring tiles meet without a seam.
  const block = 2 ** tile.level;
  const [left, top] = [tile.x, tile.y].map((cell) => Math.round(cell * scale));
  const right = Math.round((tile.x + tile.width * block) * scale);
  const bottom = Math.round((tile.y + tile.height * block) * scale);
  pen.imageSmoothingEnabled = false;
  pen.drawImage(scratch, 0, 0, tile.width, tile.height, left, top, right - left, bottom - top);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Tile} tile
 * @param {Thing[]} legend
 * @param {number} scale
 */
export function drawFigures(pen, tile, legend, scale) {
  const block = 2 ** tile.level;
  /** @type {Map<object | number, (x: number, y: number) => void>} */
  const stamps = new Map();
  for (const { x, y, thing, looks } of tile.figures) {
    const stamp = stamps.get(looks ?? thing) ?? stampOf(pen, styleOf(legend[thing], looks), scale);
    stamps.set(looks ?? thing, stamp);
    stamp(tile.x + x * block, tile.y + y * block);
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Style} style
 * @param {number} scale
 * @returns {(x: number, y: number) => void} Draws the style on a cell.
 */
export function stampOf(pen, style, scale) {
  if (scale < SHAPES_FROM_PX) {
    const side = Math.max(2, Math.round(scale));
    return (x, y) => {
      pen.fillStyle = style.color;
      pen.fillRect(Math.round(x * scale), Math.round(y * scale), side, side);
    };
  }
  const spill = scale < ROOMY_PX && style.icon !== "square" ? 1 : 0;
  const image = sprite(style, scale + 2 * spill);
  return (x, y) => pen.drawImage(image, x * scale - spill, y * scale - spill);
}

/**
 * Faint lines between large cells, to draw by.
 * @param {CanvasRenderingContext2D} pen
 * @param {number} scale
 */
export function drawLines(pen, scale) {
  if (scale < ROOMY_PX * devicePixelRatio) return;
  const { width, height } = pen.canvas;
  pen.fillStyle = theme() === "dark" ? "#e8efe908" : "#16201b0a";
  for (let x = scale; x < width; x += scale) pen.fillRect(x - 1, 0, 1, height);
  for (let y = scale; y < height; y += scale) pen.fillRect(0, y - 1, width, 1);
}
