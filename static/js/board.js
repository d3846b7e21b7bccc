// The canvas: fits the world into the stage, and redraws it when something has changed.

import { byId, penOf } from "./dom.js";
import { drawFigures, drawGround, drawLines, SHAPES_FROM_PX } from "./painter.js";
import { onThemeChange } from "./theme.js";

/** @import { Cell } from "./types.js" */
/** @import { World } from "./world.js" */

const LARGEST_CELL_PX = 64;
/** The server sends at most this many blocks a side. */
const MOST_BLOCKS = 2048;

export class Board {
  canvas = byId("board", HTMLCanvasElement);
  /** Device pixels to a cell. */
  scale = 1;
  /** @type {(pen: CanvasRenderingContext2D) => void} Draws on top of the world. */
  overlay = () => {};
  #stage = byId("stage", HTMLElement);
  #world;
  #requested = false;

  /** @param {World} world */
  constructor(world) {
    this.#world = world;
    world.on("heading", () => this.#fit());
    world.on("frame", () => this.redraw());
    new ResizeObserver(() => this.#fit()).observe(this.#stage);
    onThemeChange(() => this.redraw());
  }

  /**
   * The cell under a pointer. It may lie outside the world.
   * @param {MouseEvent} event
   * @returns {Cell}
   */
  cellAt({ clientX, clientY }) {
    const box = this.canvas.getBoundingClientRect();
    const { width = 0, height = 0 } = this.#world.heading?.params ?? {};
    return [
      Math.floor(((clientX - box.left) / box.width) * width),
      Math.floor(((clientY - box.top) / box.height) * height),
    ];
  }

  redraw() {
    if (this.#requested) return;
    this.#requested = true;
    requestAnimationFrame(() => {
      this.#requested = false;
      this.#draw();
    });
  }

  #fit() {
    if (!this.#world.heading) return;
    const { width, height, border } = this.#world.heading.params;
    const room = [this.#stage.clientWidth, this.#stage.clientHeight].map((side) =>
      Math.max(1, side * devicePixelRatio),
    );
    this.scale = snap(Math.min(room[0] / width, room[1] / height, LARGEST_CELL_PX * devicePixelRatio));
    const size = [width, height].map((cells) => Math.max(1, Math.round(cells * this.scale)));
    const css = (/** @type {number} */ pixels) => `${Math.floor(pixels) / devicePixelRatio}px`;
    const [left, top] = [css((room[0] - size[0]) / 2), css((room[1] - size[1]) / 2)];
    Object.assign(this.canvas, { width: size[0], height: size[1] });
    Object.assign(this.canvas.style, { left, top, width: css(size[0]), height: css(size[1]) });
    this.canvas.classList.toggle("open", border === "open");

    // A block is at least a pixel, so that no lone cell falls between two pixels.
    const cellsPerBlock = Math.max(1, 1 / this.scale, width / MOST_BLOCKS, height / MOST_BLOCKS);
    this.#world.watch({ x: 0, y: 0, width, height, level: Math.min(5, Math.ceil(Math.log2(cellsPerBlock))) });
    this.#draw();
  }

  #draw() {
    if (!this.#world.heading) return;
    const { palette, legend } = this.#world.heading.description;
    const tiles = [...this.#world.mirror.tiles.values()];
    const pen = penOf(this.canvas);
    pen.clearRect(0, 0, this.canvas.width, this.canvas.height);
    drawLines(pen, this.scale);
    for (const tile of tiles) drawGround(pen, tile, palette, this.scale);
    for (const tile of tiles) drawFigures(pen, tile, legend, this.scale);
    this.overlay(pen);
  }
}

/**
 * Whole device pixels to a cell, unless that would waste much of the stage.
 * @param {number} scale
 * @returns {number}
 */
function snap(scale) {
  const whole = Math.floor(scale);
  return scale >= SHAPES_FROM_PX || whole / scale > 0.8 ? whole : scale;
}
