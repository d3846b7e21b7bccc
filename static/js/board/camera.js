// This file converts between the world's cells and the board's pixels.

import { TILE_SIDE } from "../core/tile-cache.js";

/** @import { Box, Cell, View } from "../core/types.js" */

/** The size of a cell from which things are drawn as shapes, and not as flat pixels. */
export const SHAPES_FROM_PX = 6;
/** @type {Box} The cells of an endless plane that JavaScript can tell apart. */
export const PLANE = { corner: [-(2 ** 53), -(2 ** 53)], size: [2 ** 54, 2 ** 54] };
const LARGEST_CELL_PX = 96;
/** A tiny world is not blown up further to fill the board. */
const LARGEST_FITTED_PX = 64;
/** The server sends at most 2,048 blocks a side, and a view is widened to whole tiles. */
const MOST_BLOCKS = 2048 - TILE_SIDE;
const COARSEST_LEVEL = { bounded: 5, endless: 46 };
/** A little more than the screen is asked for, so that a drag shows no empty edge. */
const SPARE_PX = 96;
/** Anchors are this many cells apart, so a bounded world has only one. */
const ANCHOR_SPACING = 2 ** 24;

/**
 * A Camera says which part of the world the board shows, and how large. Its lengths are device pixels, unless they are
 * said to be cells. Far out on the plane a number has no room for a fraction of a cell, so it measures from an anchor
 * nearby.
 */
export class Camera {
  /** Pixels to a cell. */
  scale = 1;
  /** A cell near the middle of the board. */
  anchor = [0, 0];
  /** The middle of the board, in cells from the anchor. */
  #center = [0, 0];
  /** Whether it shows the whole world, or on the plane the whole pattern, and goes on doing so when that changes. */
  isFitted = true;
  /** The board's width and height. */
  room = [1, 1];
  /** The space around a fitted world. */
  margin = [0, 0];
  /** @type {Box} All of the world's cells. */
  bounds = { corner: [0, 0], size: [1, 1] };

  get isEndless() {
    return this.bounds === PLANE;
  }

  /** Where the anchor's top-left corner is, on whole pixels. */
  get origin() {
    return this.#center.map((cells, axis) => Math.round(this.room[axis] / 2 - cells * this.scale));
  }

  /** The pixel in the middle of the board. */
  get middle() {
    return this.room.map((side) => side / 2);
  }

  /**
   * @param {Box} box
   * @returns {number} The scale at which it fills the board.
   */
  scaleFor({ size }) {
    const scales = size.map((cells, axis) => Math.max(1, this.room[axis] - 2 * this.margin[axis]) / cells);
    const scale = Math.min(...scales, LARGEST_FITTED_PX * devicePixelRatio);
    // Whole pixels to a cell, unless they are too fine to tell, or that would waste much of the board.
    const isCrisp = devicePixelRatio < 2 && (scale >= SHAPES_FROM_PX || Math.floor(scale) / scale > 0.9);
    return isCrisp ? Math.floor(scale) : scale;
  }

  /**
   * @param {Box} box
   * @returns {number[]} The cells from the middle of the board to the middle of the box.
   */
  wayTo({ corner, size }) {
    return corner.map((cell, axis) => cell - this.anchor[axis] + size[axis] / 2 - this.#center[axis]);
  }

  /**
   * @param {number[]} pixel
   * @returns {Cell} It may lie outside the world.
   */
  cellAt(pixel) {
    const [x, y] = this.origin.map((start, axis) => this.anchor[axis] + Math.floor((pixel[axis] - start) / this.scale));
    return [x, y];
  }

  /**
   * @param {number[]} cell
   * @param {number} share How far into the cell: 0 is its top-left corner, and 1 its bottom-right one.
   * @returns {number[]}
   */
  pixelOf(cell, share = 0) {
    return this.origin.map((start, axis) => start + Math.round((cell[axis] - this.anchor[axis] + share) * this.scale));
  }

  /**
   * Brings a pixel that is far off the board to just outside it, since a browser places things with 32-bit floats.
   * @param {number[]} pixel
   * @returns {number[]}
   */
  nearBoard(pixel) {
    return pixel.map((place, axis) => clamp(place, -SPARE_PX, this.room[axis] + SPARE_PX));
  }

  /**
   * @param {Cell} cell
   * @returns {boolean}
   */
  isInWorld(cell) {
    return this.nearestInWorld(cell).every((place, axis) => place === cell[axis]);
  }

  /**
   * @param {number[]} cell
   * @returns {Cell}
   */
  nearestInWorld(cell) {
    const { corner, size } = this.bounds;
    const [x, y] = cell.map((place, axis) => clamp(place, corner[axis], corner[axis] + size[axis] - 1));
    return [x, y];
  }

  /**
   * Zooms so that what is under the pixel stays there.
   * @param {number} scale
   * @param {number[]} pixel
   */
  zoomTo(scale, pixel) {
    const least = this.scaleFor(this.bounds);
    const fresh = clamp(scale, least, LARGEST_CELL_PX * devicePixelRatio);
    this.shift(this.middle.map((middle, axis) => (pixel[axis] - middle) * (1 / this.scale - 1 / fresh)));
    [this.scale, this.isFitted] = [fresh, !this.isEndless && fresh <= least];
    this.confine();
  }

  /** @param {number[]} pixels How far the world is dragged. */
  pan(pixels) {
    if (this.isEndless && pixels.some(Boolean)) this.isFitted = false;
    this.shift(pixels.map((length) => -length / this.scale));
    this.confine();
  }

  /** @param {number[]} cells How far the camera moves. */
  shift(cells) {
    const center = this.#center.map((place, axis) => place + cells[axis]);
    const strides = center.map((place) => Math.trunc(place / ANCHOR_SPACING) * ANCHOR_SPACING);
    this.anchor = this.anchor.map((cell, axis) => cell + strides[axis]);
    this.#center = center.map((place, axis) => place - strides[axis]);
  }

  /**
   * Puts the middle of a box in the middle of the board.
   * @param {Box} box
   * @param {number} scale
   */
  show({ corner, size }, scale) {
    [this.anchor, this.#center, this.scale] = [[0, 0], [0, 0], scale];
    this.shift(corner);
    this.shift(size.map((cells) => cells / 2));
  }

  /**
   * Pans as little as it takes to have the cell well inside the board.
   * @param {Cell} cell
   */
  reveal(cell) {
    const excess = (/** @type {number} */ pixel, /** @type {number} */ axis) =>
      clamp(pixel, 0.25 * this.room[axis], 0.75 * this.room[axis] - this.scale) - pixel;
    this.pan(this.pixelOf(cell).map(excess));
  }

  /** Moves the camera back if the world has been pushed off the board. */
  confine() {
    const { corner, size } = this.bounds;
    const least = this.scaleFor(this.bounds);
    if (!this.isEndless && (this.isFitted || this.scale <= least)) {
      this.isFitted = true;
      return this.show(this.bounds, least);
    }
    this.scale = Math.max(this.scale, least);
    const excess = (/** @type {number} */ place, /** @type {number} */ axis) => {
      const edge = Math.min((0.3 * this.room[axis]) / this.scale, size[axis] / 2);
      const [start, end] = [corner[axis], corner[axis] + size[axis]].map((cell) => cell - this.anchor[axis]);
      return clamp(place, start + edge, end - edge) - place;
    };
    this.shift(this.#center.map(excess));
  }

  /** @returns {string} For an address: the middle, and how many cells the board's shorter side has. */
  get place() {
    const middle = this.anchor.map((cell, axis) => cell + this.#center[axis]);
    const numbers = [...middle, Math.min(...this.room) / this.scale];
    return this.isFitted ? "" : numbers.map((number) => Number(number.toFixed(1))).join();
  }

  set place(text) {
    const [x, y, cells] = text.split(",").map(Number);
    this.isFitted = !(Number.isFinite(x + y) && cells > 0);
    if (!this.isFitted) {
      const scale = Math.min(Math.min(...this.room) / cells, LARGEST_CELL_PX * devicePixelRatio);
      this.show(
        { corner: this.nearestInWorld([x, y]), size: [0, 0] },
        scale >= SHAPES_FROM_PX ? Math.round(scale) : scale,
      );
    }
    this.confine();
  }

  /** @returns {View} What to ask for. A block is at least a pixel, so that no lone cell falls between two. */
  get view() {
    const first = this.nearestInWorld(this.cellAt([-SPARE_PX, -SPARE_PX]));
    const last = this.nearestInWorld(this.cellAt(this.room.map((side) => side + SPARE_PX)));
    const longest = Math.max(...last.map((cell, axis) => cell - first[axis] + 1));
    const wanted = Math.ceil(Math.log2(Math.max(1, 1 / this.scale, longest / MOST_BLOCKS)));
    const level = Math.min(wanted, COARSEST_LEVEL[this.isEndless ? "endless" : "bounded"]);
    const [x, y, right, bottom] = [...first, ...last].map((cell) => Math.floor(cell / 2 ** level));
    return { x, y, width: right - x + 1, height: bottom - y + 1, level };
  }
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 * @returns {number}
 */
function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}
