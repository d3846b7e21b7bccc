// Painting with the pointer. A stroke has no gaps, and shows before the server has answered.

import { pause } from "./dom.js";
import { stampOf } from "./painter.js";
import { styleOf } from "./sprites.js";

/** @import { Board } from "./board.js" */
/** @import { Dock } from "./dock.js" */
/** @import { Cell } from "./types.js" */
/** @import { World } from "./world.js" */

/** @typedef {{brush: string, stroke: string, at: Cell[], sent: boolean}} Batch */

/** How long answered cells stay drawn, so that the frame that has them can arrive. */
const LINGER_MS = 120;
/** Nobody sees more than 30 frames a second, so more requests would only cost. */
const LEAST_GAP_MS = 33;
const ERASER = { icon: "square", color: "#80808099" };

export class Strokes {
  #world;
  #board;
  #dock;
  /** @type {Batch[]} */
  #batches = [];
  /** @type {{id: string, pointer: number, last: Cell, touched: Set<string>} | undefined} */
  #stroke;
  /** @type {Cell | undefined} */
  #ghost;
  #sending = false;

  /**
   * @param {World} world
   * @param {Board} board
   * @param {Dock} dock
   */
  constructor(world, board, dock) {
    this.#world = world;
    this.#board = board;
    this.#dock = dock;
    const { canvas } = board;
    canvas.onpointerdown = (event) => this.#begin(event);
    canvas.onpointermove = (event) => this.#move(event);
    canvas.onlostpointercapture = () => (this.#stroke = undefined);
    canvas.onpointerleave = () => this.#showGhost(undefined);
    canvas.oncontextmenu = (event) => event.preventDefault();
    board.overlay = (pen) => this.#draw(pen);
    // Not while a batch is out: its question may have been answered with a fork, where the stroke goes on.
    world.on("switch", () => this.#sending || (this.#batches = []));
  }

  /** @param {PointerEvent} event */
  #begin(event) {
    if (!this.#world.mayDraw) return;
    if (event.button === 2) this.#dock.cycle(1);
    if (event.button === 0 && !this.#stroke) {
      this.#board.canvas.setPointerCapture(event.pointerId);
      // The server joins the requests of one stroke by its id, so that one undo takes it all back.
      const id = Math.random().toString(36).slice(2);
      this.#stroke = { id, pointer: event.pointerId, last: this.#board.cellAt(event), touched: new Set() };
    }
    this.#move(event);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const cell = this.#board.cellAt(event);
    this.#showGhost(event.pointerType === "touch" || !this.#world.mayDraw ? undefined : cell);
    const stroke = this.#stroke;
    if (stroke?.pointer !== event.pointerId) return;
    const { width = 0, height = 0 } = this.#world.heading?.params ?? {};
    for (const [x, y] of line(stroke.last, cell)) {
      // Once for each cell, or the eraser would take an agent and then the cell under it.
      if (x < 0 || y < 0 || x >= width || y >= height || stroke.touched.has(`${x},${y}`)) continue;
      stroke.touched.add(`${x},${y}`);
      this.#openBatch(stroke.id).at.push([x, y]);
    }
    stroke.last = cell;
    void this.#send();
  }

  /** @param {Cell | undefined} cell */
  #showGhost(cell) {
    this.#ghost = cell;
    this.#board.redraw();
  }

  /**
   * @param {string} stroke
   * @returns {Batch}
   */
  #openBatch(stroke) {
    const last = this.#batches.at(-1);
    const hasRoom = last && last.at.length < (this.#world.heading?.player_area ?? 0);
    if (hasRoom && !last.sent && last.stroke === stroke && last.brush === this.#dock.brush) return last;
    const batch = { brush: this.#dock.brush, stroke, at: [], sent: false };
    this.#batches.push(batch);
    return batch;
  }

  /** One request at a time, so that cells arrive in order. Those drawn meanwhile go together. */
  async #send() {
    const batch = this.#batches.find((batch) => !batch.sent);
    if (this.#sending || !batch) return;
    this.#sending = batch.sent = true;
    const { brush, stroke, at } = batch;
    const gap = pause(LEAST_GAP_MS);
    if (!(await this.#world.change("POST", "cells", { brush, stroke, at }))) {
      // The rest of the stroke would meet the same refusal, or the same question.
      this.#batches = this.#batches.filter((other) => other.stroke !== stroke);
      if (this.#stroke?.id === stroke) this.#stroke = undefined;
    }
    setTimeout(() => {
      this.#batches = this.#batches.filter((other) => other !== batch);
      this.#board.redraw();
    }, LINGER_MS);
    await gap;
    this.#sending = false;
    void this.#send();
  }

  /** @param {CanvasRenderingContext2D} pen */
  #draw(pen) {
    const stampFor = (/** @type {string} */ brush) => {
      const thing = this.#world.heading?.description.legend.find((thing) => thing.name === brush);
      return stampOf(pen, thing ? styleOf(thing) : ERASER, this.#board.scale);
    };
    for (const { brush, at } of this.#batches) {
      const stamp = stampFor(brush);
      for (const [x, y] of at) stamp(x, y);
    }
    pen.globalAlpha = 0.55;
    if (this.#ghost) stampFor(this.#dock.brush)(...this.#ghost);
    pen.globalAlpha = 1;
  }
}

/**
 * The cells from one to another, both included.
 * @param {Cell} from
 * @param {Cell} to
 * @returns {Generator<Cell>}
 */
function* line([fromX, fromY], [toX, toY]) {
  const steps = Math.max(Math.abs(toX - fromX), Math.abs(toY - fromY), 1);
  for (let step = 0; step <= steps; step++) {
    yield [Math.round(fromX + ((toX - fromX) * step) / steps), Math.round(fromY + ((toY - fromY) * step) / steps)];
  }
}
