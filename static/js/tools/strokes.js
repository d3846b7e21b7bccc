// The brush tool paints cells with the pointer.

import { cellPainter } from "../board/painter.js";
import { styleOf } from "../board/sprites.js";
import { role } from "../sharing/access.js";
import { sleep } from "../ui/dom.js";
import { toast } from "../ui/messages.js";

/** @import { Board } from "../board/board.js" */
/** @import { Camera } from "../board/camera.js" */
/** @import { Cell } from "../core/types.js" */
/** @import { World } from "../core/world.js" */
/** @import { Toolbar } from "./toolbar.js" */

/** @typedef {{brush: string, stroke: string, at: Cell[], sent: boolean}} Batch */

/** How long answered cells stay drawn, so that the frame that has them can arrive. */
const LINGER_MS = 120;
/** Nobody sees more than 30 frames a second, so more requests would only cost. */
const LEAST_GAP_MS = 33;
/** On the plane, cells smaller than this are too small to draw on. A click zooms in by `ZOOM_BY_CLICK` instead. */
const LEAST_CELL_PX = 0.5;
const ZOOM_BY_CLICK = 16;
/** Two places of a stroke that are more cells apart, because the camera has moved between them, are not joined. */
const LONGEST_LINE = 16_384;
const ERASER = { icon: "square", color: "#80808099" };

/**
 * Strokes turns a drag into lines of cells without gaps, and sends them in batches. It draws them at once, so that
 * painting does not wait for the server.
 */
export class Strokes {
  #world;
  #board;
  #toolbar;
  /** @type {Batch[]} */
  #batches = [];
  /** @type {{id: string, last: Cell, touched: Set<string>} | undefined} */
  #stroke;
  #hasOfferedPause = false;
  #sending = false;

  /**
   * @param {World} world
   * @param {Board} board
   * @param {Toolbar} toolbar
   */
  constructor(world, board, toolbar) {
    this.#world = world;
    this.#board = board;
    this.#toolbar = toolbar;
    toolbar.tools.brush = {
      get pans() {
        return isTooFar(board.camera);
      },
      start: (cell) => (isTooFar(board.camera) ? this.#approach(cell) : this.#begin(cell)),
      drag: (cell) => this.#move(cell),
      end: () => {
        this.#stroke = undefined;
        world.say("pointer", null);
      },
      ghost: (context, cell) => this.#draw(context, toolbar.brush, isTooFar(board.camera) ? [] : this.#under(cell)),
    };
    board.overlays.push(() => board.canvas.classList.toggle("far", isTooFar(board.camera)));
    board.overlays.push((context) => this.#batches.forEach(({ brush, at }) => this.#draw(context, brush, at)));
    // Not while a batch is out: its question may have been answered with a fork, where the stroke goes on.
    world.on("switch", () => this.#sending || (this.#batches = []));
  }

  /** @param {Cell} cell */
  #approach(cell) {
    this.#board.glide(ZOOM_BY_CLICK, this.#board.camera.pixelOf(cell));
    toast("From this far out, a click zooms in. Closer up, it draws.", "note", "far");
  }

  /** @param {Cell} cell */
  #begin(cell) {
    // The server joins the requests of one stroke by its id, so that one undo takes it all back.
    this.#stroke = { id: Math.random().toString(36).slice(2), last: cell, touched: new Set() };
    this.#move(cell);
    if (this.#board.camera.isInWorld(cell)) this.#offerPause();
  }

  #offerPause() {
    const { running, description } = this.#world.heading ?? {};
    const isFleeting = description?.legend.find((thing) => thing.name === this.#toolbar.brush)?.is_fleeting;
    if (!running || !isFleeting || role() !== "host" || this.#hasOfferedPause) return;
    this.#hasOfferedPause = true;
    const stop = () => this.#world.command("PATCH", "", { running: false });
    toast("A lone cell dies at once while this runs.", "note", "pause", ["Pause to draw", stop]);
  }

  /** @param {Cell} cell */
  #move(cell) {
    const stroke = this.#stroke;
    if (!stroke || isTooFar(this.#board.camera)) return;
    if (cell.some((place, axis) => Math.abs(place - stroke.last[axis]) > LONGEST_LINE)) stroke.last = cell;
    for (const [x, y] of [...line(stroke.last, cell)].flatMap((middle) => this.#under(middle))) {
      // Once for each cell, or the eraser would take an agent and then the cell under it.
      if (stroke.touched.has(`${x},${y}`)) continue;
      stroke.touched.add(`${x},${y}`);
      this.#openBatch(stroke.id).at.push([x, y]);
    }
    stroke.last = cell;
    this.#board.redraw();
    void this.#send();
  }

  /**
   * @param {Cell} middle
   * @returns {Cell[]} The world's cells under a round brush.
   */
  #under([x, y]) {
    const { size } = this.#toolbar;
    const steps = Array.from({ length: size }, (_, step) => step - (size - 1) / 2);
    const across = (/** @type {number} */ down) =>
      steps
        .filter((right) => Math.hypot(right, down) <= size / 2)
        .map((right) => /** @type {Cell} */ ([x + right, y + down]));
    return steps.flatMap(across).filter((cell) => this.#board.camera.isInWorld(cell));
  }

  /**
   * @param {string} stroke
   * @returns {Batch}
   */
  #openBatch(stroke) {
    const last = this.#batches.at(-1);
    const hasRoom = last && (role() === "host" || last.at.length < (this.#world.heading?.player_area ?? 0));
    if (hasRoom && !last.sent && last.stroke === stroke && last.brush === this.#toolbar.brush) return last;
    const batch = { brush: this.#toolbar.brush, stroke, at: [], sent: false };
    this.#batches.push(batch);
    return batch;
  }

  /** One request at a time, so that cells arrive in order. Those drawn meanwhile go together. */
  async #send() {
    const batch = this.#batches.find((batch) => !batch.sent);
    if (this.#sending || !batch) return;
    this.#sending = batch.sent = true;
    const { brush, stroke, at } = batch;
    if (this.#stroke && this.#board.camera.isInWorld(this.#stroke.last)) this.#world.say("pointer", this.#stroke.last);
    const gap = sleep(LEAST_GAP_MS);
    const summary = await this.#world.change("POST", "cells", { brush, stroke, at });
    // What waits was drawn on a world that the page has left.
    if (summary && summary.name !== this.#world.name) this.#batches = [];
    if (!summary) {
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

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {string} brush
   * @param {Cell[]} cells
   */
  #draw(context, brush, cells) {
    const thing = this.#world.heading?.description.legend.find((thing) => thing.name === brush);
    const stamp = cellPainter(context, thing ? styleOf(thing) : ERASER, this.#board.camera);
    for (const [x, y] of cells) stamp(x, y);
  }
}

/**
 * @param {Camera} camera
 * @returns {boolean} Whether a short drag would paint a line of countless cells that nobody could aim.
 */
function isTooFar({ isEndless, scale }) {
  return isEndless && scale < LEAST_CELL_PX * devicePixelRatio;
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
    yield [fromX + Math.round(((toX - fromX) * step) / steps), fromY + Math.round(((toY - fromY) * step) / steps)];
  }
}
