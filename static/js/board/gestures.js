// This file handles pointers, wheels and keys on the board.

import { drawOutline } from "./marks.js";

/** @import { Cell, Tool } from "../core/types.js" */
/** @import { Toolbar } from "../tools/toolbar.js" */
/** @import { Board } from "./board.js" */

/** A pointer that has moved less than this, in CSS pixels, is still a click. */
const SLACK_PX = 6;
/** A wheel that reports more than this at once has notches, and its steps are smoothed. */
const NOTCH = 50;
/** @type {Record<string, Cell | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * Gestures turns input on the board into camera moves, or into calls to the chosen tool. Tools thus see only cells,
 * whether a mouse, a finger or the keyboard picked them.
 */
export class Gestures {
  #board;
  #toolbar;
  /** @type {Map<number, number[]>} The pixel of each pointer that is down. */
  #down = new Map();
  /** @type {{tool: Tool, cell: Cell, pixel: number[], state: "undecided" | "using" | "panning"} | undefined} */
  #press;
  /** @type {Cell | undefined} Under the mouse, or the keyboard's cursor. */
  #hover;
  /** @type {Cell | undefined} */
  #lastEntered;

  /**
   * @param {Board} board
   * @param {Pick<Toolbar, "tool" | "cycle">} toolbar
   */
  constructor(board, toolbar) {
    this.#board = board;
    this.#toolbar = toolbar;
    const { canvas } = board;
    canvas.onpointerdown = (event) => this.#begin(event);
    canvas.onpointermove = (event) => this.#move(event);
    canvas.onpointerup = canvas.onpointercancel = (event) => this.#end(event);
    canvas.onpointerleave = canvas.onblur = () => this.#point(undefined);
    // Only the keyboard gives it the focus, since then the arrows move a cursor and not the time.
    // And on Linux the middle button, which pans here, would paste.
    for (const type of ["mousedown", "mouseup", "auxclick", "contextmenu"])
      canvas.addEventListener(type, (event) => event.preventDefault());
    canvas.onfocus = () => this.#point(board.camera.cellAt(board.camera.middle));
    canvas.onkeydown = (event) => this.#type(event);
    canvas.addEventListener("wheel", (event) => this.#turn(event), { passive: false });
    board.overlays.push((context) => this.#drawGhost(context));
  }

  /** @param {PointerEvent} event */
  #begin(event) {
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    if (event.button === 2) return this.#toolbar.cycle(1);
    const [pixel, cell, tool] = [this.#board.pixelAt(event), this.#board.cellAt(event), this.#toolbar.tool];
    this.#board.canvas.setPointerCapture(event.pointerId);
    this.#down.set(event.pointerId, pixel);
    this.#board.follower.hold(true);
    if (this.#press?.state === "using") this.#press.tool.end?.();
    const pans = this.#down.size > 1 || event.button === 1 || event.shiftKey;
    this.#press = { tool, cell, pixel, state: pans ? "panning" : "undecided" };
    // A finger may be the first of two.
    if (!pans && !tool.pans && event.pointerType !== "touch") this.#use();
  }

  #use() {
    if (this.#press?.state !== "undecided") return;
    this.#press.state = "using";
    this.#press.tool.start?.(this.#press.cell);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const [pixel, cell, press] = [this.#board.pixelAt(event), this.#board.cellAt(event), this.#press];
    this.#point(event.pointerType === "touch" || press?.state === "panning" ? undefined : cell);
    if (!press || !this.#down.has(event.pointerId)) return;
    if (press.state === "undecided") {
      if (distance(pixel, press.pixel) < SLACK_PX * devicePixelRatio) return;
      if (press.tool.pans) press.state = "panning";
      else this.#use();
    }
    const before = [...this.#down.values()];
    this.#down.set(event.pointerId, pixel);
    if (press.state === "panning") this.#follow(before, [...this.#down.values()]);
    else press.tool.drag?.(cell);
  }

  /**
   * Pans and zooms so that the same cells stay under the fingers.
   * @param {number[][]} before
   * @param {number[][]} after
   */
  #follow(before, after) {
    const [from, to] = [before, after].map(([one, other = one]) => one.map((pixel, axis) => (pixel + other[axis]) / 2));
    const spread = after[1] ? distance(after[0], after[1]) / Math.max(1, distance(before[0], before[1])) : 1;
    this.#board.move((camera) => {
      camera.pan(to.map((pixel, axis) => pixel - from[axis]));
      camera.zoomTo(camera.scale * spread, to);
    }, to);
  }

  /** @param {PointerEvent} event */
  #end(event) {
    if (!this.#down.delete(event.pointerId) || this.#down.size) return;
    if (event.type === "pointerup") this.#use();
    if (this.#press?.state === "using") this.#press.tool.end?.();
    this.#press = undefined;
    this.#board.follower.hold(false);
  }

  /** @param {WheelEvent} event A pinch on a trackpad comes as a wheel with Ctrl. */
  #turn(event) {
    event.preventDefault();
    const [pixel, amount] = [this.#board.pixelAt(event), event.deltaY * (event.deltaMode ? 40 : 1)];
    if (Math.abs(amount) >= NOTCH) return this.#board.glide(2 ** (-amount / 240), pixel);
    this.#board.move(
      (camera) => camera.zoomTo(camera.scale * 2 ** (-amount / (event.ctrlKey ? 70 : 200)), pixel),
      pixel,
    );
  }

  /** @param {KeyboardEvent} event */
  #type(event) {
    const [step, cursor, { tool }] = [ARROWS[event.key], this.#hover, this.#toolbar];
    if (!cursor || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    event.stopPropagation();
    /** @type {Cell} */
    const cell = step ? [cursor[0] + step[0], cursor[1] + step[1]] : cursor;
    if (!this.#board.camera.isInWorld(cell)) return;
    this.#point(cell);
    this.#board.move((camera) => camera.reveal(cell));
    if (step) return;
    // With Shift, from where Enter was last pressed: a line, or a rectangle.
    tool.start?.((event.shiftKey && this.#lastEntered) || cell);
    tool.drag?.(cell);
    tool.end?.();
    this.#lastEntered = cell;
  }

  /** @param {Cell | undefined} cell */
  #point(cell) {
    if (String(cell) !== String(this.#hover)) this.#board.redraw();
    this.#hover = cell;
  }

  /** @param {CanvasRenderingContext2D} context */
  #drawGhost(context) {
    const { camera, canvas } = this.#board;
    if (!this.#hover || !camera.isInWorld(this.#hover)) return;
    context.globalAlpha = 0.55;
    this.#toolbar.tool.ghost?.(context, this.#hover);
    context.globalAlpha = 1;
    if (document.activeElement === canvas) drawOutline(context, camera, this.#hover, this.#hover);
  }
}

/**
 * @param {number[]} one
 * @param {number[]} other
 * @returns {number}
 */
function distance(one, other) {
  return Math.hypot(one[0] - other[0], one[1] - other[1]);
}
