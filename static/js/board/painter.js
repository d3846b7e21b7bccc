// The painter draws tiles: as flat pixels while cells are small, and as shapes once there is room. It writes straight
// into arrays of pixels, since a canvas call for each of 20,000 animals would take too long.

import { TILE_SIDE } from "../core/tile-cache.js";
import { contextOf, make } from "../ui/dom.js";
import { theme } from "../ui/theme.js";
import { SHAPES_FROM_PX } from "./camera.js";
import { channels } from "./colors.js";
import { pixelsOf, sprite, styleOf } from "./sprites.js";

/** @import { PaletteEntry, WorldDescription } from "../core/server-types.js" */
/** @import { Tile } from "../core/types.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Style } from "./sprites.js" */

/** Below this size, animals are drawn a little larger than their cells, so that their shapes show. */
const ROOMY_PX = 12;
/** A coarser level stands in until the right one comes, unless its blocks would be larger than this. */
const LARGEST_BLOCK_PX = 64;
const DIMMED_ALPHA = 40;

const scratch = make("canvas", { width: TILE_SIDE, height: TILE_SIDE });
const tileImage = new ImageData(TILE_SIDE, TILE_SIDE);
let boardImage = new ImageData(1, 1);

/**
 * Draws the tiles' ground and figures as the camera sees them.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Tile[]} tiles
 * @param {WorldDescription} description
 * @param {string} highlighted If it names a thing, all else is dimmed.
 */
export function paint(context, camera, tiles, { palette, legend }, highlighted) {
  const lit = legend.find((thing) => thing.name === highlighted);
  const ground = palette.map(({ icon, tint, value }) => ({
    icon,
    color: tint[theme()],
    dim: lit && lit.value !== value,
  }));
  const figuresOf = (/** @type {Tile} */ tile) =>
    tile.figures.styles.map(([thing, looks]) => ({
      ...styleOf(legend[thing], looks),
      dim: lit && lit !== legend[thing],
    }));
  const isSolid = palette.every(isSolidColor);
  const colors = Uint32Array.from(ground, (style, index) => (index || isSolid ? flatColor(style) : 0));
  if (camera.scale < SHAPES_FROM_PX || tiles[0]?.level) {
    if (camera.scale * 2 ** tiles[0]?.level > LARGEST_BLOCK_PX * devicePixelRatio) return;
    for (const tile of tiles) drawFlat(context, camera, tile, colors, Uint32Array.from(figuresOf(tile), flatColor));
    return;
  }
  const buffer = new PixelBuffer(camera);
  const anchored = tiles.map((tile) => ({ ...tile, x: tile.x - camera.anchor[0], y: tile.y - camera.anchor[1] }));
  for (const tile of anchored) {
    if (isSolid) buffer.fillGround(tile, colors);
    else buffer.drawGround(tile, ground);
  }
  for (const tile of anchored) buffer.drawFigures(tile, figuresOf(tile));
  context.putImageData(boardImage, buffer.corner[0], buffer.corner[1]);
  if (!isSolid) drawLines(context, camera);
}

/**
 * Tells whether an entry fills its cells with a color. An empty cell has no icon either, but follows the theme.
 * @param {PaletteEntry} entry
 * @returns {boolean}
 */
function isSolidColor({ icon, tint }) {
  return icon === "none" && tint.dark === tint.light;
}

/**
 * @param {Style} style
 * @returns {number} As an image's array holds it.
 */
function flatColor({ color, dim }) {
  const [red, green, blue] = channels(color);
  return red | (green << 8) | (blue << 16) | ((dim ? DIMMED_ALPHA : 255) << 24);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Tile} tile
 * @param {Uint32Array} colors
 * @param {Uint32Array} figureColors
 */
function drawFlat(context, camera, { x, y, width, height, level, ground, figures }, colors, figureColors) {
  const pixels = new Uint32Array(tileImage.data.buffer);
  for (let row = 0, cell = 0; row < height; row++) {
    for (let pixel = row * TILE_SIDE, end = pixel + width; pixel < end; pixel++) pixels[pixel] = colors[ground[cell++]];
  }
  const { xs, ys, kinds } = figures;
  for (let figure = 0; figure < xs.length; figure++)
    pixels[ys[figure] * TILE_SIDE + xs[figure]] = figureColors[kinds[figure]];
  contextOf(scratch).putImageData(tileImage, 0, 0, 0, 0, width, height);

  // Edges are rounded, not sizes, so that neighboring tiles meet without a seam.
  const [left, top] = camera.pixelOf([x, y]);
  const last = camera.nearestInWorld([x + width * 2 ** level - 1, y + height * 2 ** level - 1]);
  const [right, bottom] = camera.pixelOf(last, 1);
  context.imageSmoothingEnabled = false;
  context.drawImage(scratch, 0, 0, width, height, left, top, right - left, bottom - top);
}

/**
 * A PixelBuffer holds the part of the canvas that the world covers, so that shapes can be copied into it. It counts
 * cells from the camera's anchor.
 */
class PixelBuffer {
  /** @param {Camera} camera */
  constructor(camera) {
    this.scale = camera.scale;
    this.corner = camera.pixelOf(camera.bounds.corner).map((pixel) => Math.max(0, pixel - 1));
    this.origin = camera.origin.map((pixel, axis) => pixel - this.corner[axis]);
    const end = camera
      .pixelOf(camera.nearestInWorld(camera.cellAt(camera.room)), 1)
      .map((pixel, axis) => Math.min(pixel + 1, camera.room[axis]));
    this.width = Math.max(1, end[0] - this.corner[0]);
    this.height = Math.max(1, end[1] - this.corner[1]);
    if (boardImage.width !== this.width || boardImage.height !== this.height)
      boardImage = new ImageData(this.width, this.height);
    this.pixels = new Uint32Array(boardImage.data.buffer).fill(0);
  }

  /**
   * @param {Tile} tile
   * @returns {number[][]} The columns and the rows of it that show, each from the first to just past the last.
   */
  #shownOf({ x, y, width, height }) {
    const [starts, cells, pixels] = [
      [x, y],
      [width, height],
      [this.width, this.height],
    ];
    return this.origin.map((origin, axis) => [
      Math.max(0, Math.floor(-origin / this.scale) - starts[axis]),
      Math.min(cells[axis], Math.ceil((pixels[axis] - origin) / this.scale) - starts[axis]),
    ]);
  }

  /**
   * Fills each cell with its color, with no gap. One line of pixels is made for a row of cells, and then copied.
   * @param {Tile} tile
   * @param {Uint32Array} colors
   */
  fillGround(tile, colors) {
    const { pixels, width, height, origin, scale } = this;
    const [[left, right], [top, bottom]] = this.#shownOf(tile);
    const across = (/** @type {number} */ column) =>
      Math.min(width, Math.max(0, origin[0] + Math.round((tile.x + column) * scale)));
    const down = (/** @type {number} */ row) =>
      Math.min(height, Math.max(0, origin[1] + Math.round((tile.y + row) * scale)));
    for (let row = top; row < bottom; row++) {
      const [start, end] = [down(row) * width, down(row + 1) * width];
      if (start === end) continue;
      for (let column = left; column < right; column++)
        pixels.fill(colors[tile.ground[row * tile.width + column]], start + across(column), start + across(column + 1));
      for (let line = start + width; line < end; line += width)
        pixels.copyWithin(line + across(left), start + across(left), start + across(right));
    }
  }

  /**
   * @param {Tile} tile
   * @param {Style[]} styles
   */
  drawGround(tile, styles) {
    const { x, y, width, ground } = tile;
    const side = Math.floor(this.scale);
    const [[left, right], [top, bottom]] = this.#shownOf(tile);
    /** @type {Uint32Array[]} Only those that are used are made. */
    const shapes = [];
    for (let row = top; row < bottom; row++) {
      for (let column = left; column < right; column++) {
        const index = ground[row * width + column];
        if (index) this.#put((shapes[index] ??= pixelsOf(styles[index], side)), side, x + column, y + row, 0);
      }
    }
  }

  /**
   * @param {Tile} tile
   * @param {Style[]} styles
   */
  drawFigures(tile, styles) {
    const { xs, ys, kinds } = tile.figures;
    const spill = this.scale < ROOMY_PX && !styles[0]?.isShape ? 1 : 0;
    const side = Math.floor(this.scale) + 2 * spill;
    const [[left, right], [top, bottom]] = this.#shownOf(tile);
    /** @type {Uint32Array[]} Only those that show are made, since each agent may have its own. */
    const shapes = new Array(styles.length);
    for (let figure = 0; figure < xs.length; figure++) {
      const [column, row, kind] = [xs[figure], ys[figure], kinds[figure]];
      if (column < left - spill || column >= right + spill || row < top - spill || row >= bottom + spill) continue;
      this.#put((shapes[kind] ??= pixelsOf(styles[kind], side)), side, tile.x + column, tile.y + row, spill);
    }
  }

  /**
   * @param {Uint32Array} shape
   * @param {number} side
   * @param {number} x In cells.
   * @param {number} y
   * @param {number} spill
   */
  #put(shape, side, x, y, spill) {
    const { pixels, width } = this;
    const left = this.origin[0] + Math.round(x * this.scale) - spill;
    const top = this.origin[1] + Math.round(y * this.scale) - spill;
    const first = Math.max(0, -left);
    const last = Math.min(side, width - left);
    for (let row = Math.max(0, -top), end = Math.min(side, this.height - top); row < end; row++) {
      for (let column = first, at = (top + row) * width + left + first; column < last; column++, at++) {
        const color = shape[row * side + column];
        if (color >>> 24) pixels[at] = color >>> 24 === 255 || !pixels[at] ? color : blend(color, pixels[at]);
      }
    }
  }
}

/**
 * Good enough for the edges of small shapes.
 * @param {number} over
 * @param {number} under
 * @returns {number}
 */
function blend(over, under) {
  const share = over >>> 24;
  const redAndBlue = ((over & 0xff00ff) * share + (under & 0xff00ff) * (256 - share)) >>> 8;
  const green = ((over & 0xff00) * share + (under & 0xff00) * (256 - share)) >>> 8;
  return (redAndBlue & 0xff00ff) | (green & 0xff00) | (Math.max(share, under >>> 24) << 24);
}

/**
 * Makes a function that draws one style on single cells. It uses canvas calls, which is fast enough for strokes and
 * previews.
 * @param {CanvasRenderingContext2D} context
 * @param {Style} style
 * @param {Camera} camera
 * @returns {(x: number, y: number) => void} Draws the style on a cell.
 */
export function cellPainter(context, style, { scale, anchor, origin: [left, top] }) {
  const side = Math.max(2, Math.floor(scale));
  const image = scale < SHAPES_FROM_PX ? undefined : sprite(style, side);
  return (x, y) => {
    const [across, down] = [left + Math.round((x - anchor[0]) * scale), top + Math.round((y - anchor[1]) * scale)];
    if (image) return context.drawImage(image, across, down);
    context.fillStyle = style.color;
    context.fillRect(across, down, side, side);
  };
}

/**
 * Faint lines between large cells, to draw by.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 */
function drawLines(context, camera) {
  if (camera.scale < ROOMY_PX * devicePixelRatio) return;
  const { x, y, width, height } = camera.view;
  const [[left, top], [right, bottom]] = [camera.pixelOf([x, y]), camera.pixelOf([x + width, y + height])];
  context.fillStyle = theme() === "dark" ? "#e8efe908" : "#16201b0a";
  for (let cell = 1; cell < width; cell++) context.fillRect(camera.pixelOf([x + cell, y])[0] - 1, top, 1, bottom - top);
  for (let cell = 1; cell < height; cell++)
    context.fillRect(left, camera.pixelOf([x, y + cell])[1] - 1, right - left, 1);
}
