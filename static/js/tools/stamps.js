// The stamp tool places a pattern from the library or the clipboard.

import { cellPainter } from "../board/painter.js";
import { request } from "../core/api.js";
import { byId, contextOf, make, setText } from "../ui/dom.js";
import { closeMenu } from "../ui/menus.js";
import { showError } from "../ui/messages.js";
import { theme } from "../ui/theme.js";

/** @import { Board } from "../board/board.js" */
/** @import { Preview } from "../core/server-types.js" */
/** @import { Cell, Cells } from "../core/types.js" */
/** @import { World } from "../core/world.js" */
/** @import { Toolbar } from "./toolbar.js" */

/** The library's files in the older formats name no rule, since those know only this one. */
const CONWAY = "B3/S23";

/** Stamps holds the chosen pattern, turns and flips it, previews it under the pointer, and places it at a click. */
export class Stamps {
  /** @type {Cells} */
  #cells = [];
  #size = [0, 0];
  /** @type {string | null} The rule that the pattern was made for, if it names one. */
  #rule = null;
  #world;
  #board;
  #toolbar;

  /**
   * @param {World} world
   * @param {Board} board
   * @param {Toolbar} toolbar
   */
  constructor(world, board, toolbar) {
    this.#world = world;
    this.#board = board;
    this.#toolbar = toolbar;
    toolbar.tools.stamp = {
      pans: true,
      start: (cell) => this.#lay(cell),
      ghost: (context, cell) => this.#draw(context, cell),
    };
    byId("tool-stamp", HTMLElement).addEventListener("click", () => this.#list().catch(showError), { once: true });
    byId("rotate", HTMLButtonElement).onclick = () =>
      this.hold(
        this.#cells.map(([x, y, value]) => [-y, x, value]),
        this.#rule,
      );
    byId("flip", HTMLButtonElement).onclick = () =>
      this.hold(
        this.#cells.map(([x, y, value]) => [-x, y, value]),
        this.#rule,
      );
    byId("put-away", HTMLButtonElement).onclick = () => toolbar.take("brush");
    byId("use-stamp-rule", HTMLButtonElement).onclick = () => this.#rule && world.setParams({ rule: this.#rule });
    world.on("heading", () => this.#showRule());
  }

  /**
   * @param {Cells} cells At least one.
   * @param {string | null} rule
   */
  hold(cells, rule) {
    this.#rule = rule;
    this.#showRule();
    this.#cells = fromCorner(cells);
    this.#size = sizeOf(this.#cells);
    drawSmall(byId("held", HTMLCanvasElement), this.#cells, this.#colorOf(1));
    this.#toolbar.take("stamp");
    this.#board.redraw();
  }

  /** Says so if the pattern was made for a rule that this world does not have. */
  #showRule() {
    const rules = String(this.#world.heading?.params.rule).split(";");
    const fits = !this.#rule || this.#rule.split(";").every((rule) => rules.includes(rule));
    byId("stamp-rule", HTMLElement).hidden = fits;
    setText(
      byId("stamp-rule-text", HTMLElement),
      fits ? "" : `Made for ${this.#rule}, which is not this world's rule.`,
    );
  }

  async #list() {
    /** @type {Preview[]} */
    const patterns = await request("GET", "api/patterns");
    const card = (/** @type {Preview} */ { name = "", rule, cells }) => {
      const picture = drawSmall(make("canvas"), cells ?? [], this.#colorOf(1));
      const label = make("span", {}, name.replaceAll("-", " "));
      const button = make("button", { className: "quiet", title: rule ?? CONWAY }, picture, label);
      button.onclick = () => {
        closeMenu();
        this.hold(cells ?? [], rule ?? CONWAY);
      };
      return button;
    };
    byId("patterns", HTMLElement).replaceChildren(...patterns.map(card));
  }

  /**
   * A pattern with one state takes the color of the brush.
   * @param {number} value
   * @returns {number}
   */
  #painted(value) {
    const brush = this.#world.heading?.description.legend.find((thing) => thing.name === this.#toolbar.brush);
    return value === 1 ? (brush?.value ?? 1) : value;
  }

  /**
   * @param {number} value
   * @returns {string}
   */
  #colorOf(value) {
    return this.#world.heading?.description.palette.find((shade) => shade.value === value)?.tint[theme()] ?? "#808080";
  }

  /**
   * @param {Cell} middle
   * @returns {number[]} Where the pattern's corner goes: across an open border, and short of a closed one.
   */
  #corner(middle) {
    const { corner, size } = this.#board.camera.bounds;
    return size.map((side, axis) => {
      const start = middle[axis] - (this.#size[axis] >> 1);
      if (this.#world.heading?.params.border === "open") return ((start % side) + side) % side;
      return Math.max(corner[axis], Math.min(start, corner[axis] + side - this.#size[axis]));
    });
  }

  /** @param {Cell} middle */
  #lay(middle) {
    if (!this.#board.camera.isInWorld(middle)) return;
    const [x, y] = this.#corner(middle);
    const rle = writeRle(this.#cells.map(([x, y, value]) => [x, y, this.#painted(value)]));
    void this.#world.change("POST", `stamp?x=${x}&y=${y}`, new Blob([rle]));
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Cell} middle
   */
  #draw(context, middle) {
    const { camera } = this.#board;
    const [left, top] = this.#corner(middle);
    /** @type {((x: number, y: number) => void)[]} */
    const stamps = [];
    for (const [x, y, value] of this.#cells) {
      stamps[value] ??= cellPainter(context, { icon: "square", color: this.#colorOf(this.#painted(value)) }, camera);
      stamps[value]((left + x) % camera.bounds.size[0], (top + y) % camera.bounds.size[1]);
    }
  }
}

/**
 * @param {Cells} cells
 * @returns {Cells} Moved up against (0, 0), in reading order.
 */
function fromCorner(cells) {
  const [left, top] = [0, 1].map((axis) => cells.reduce((least, cell) => Math.min(least, cell[axis]), Infinity));
  /** @type {Cells} */
  const moved = cells.map(([x, y, value]) => [x - left, y - top, value]);
  return moved.sort((one, other) => one[1] - other[1] || one[0] - other[0]);
}

/**
 * @param {Cells} cells
 * @returns {number[]}
 */
function sizeOf(cells) {
  return [0, 1].map((axis) => cells.reduce((most, cell) => Math.max(most, cell[axis] + 1), 1));
}

/**
 * @param {Cells} cells In reading order.
 * @returns {string}
 */
function writeRle(cells) {
  let [text, column, row] = ["x = 0, y = 0\n", 0, 0];
  for (const [x, y, value] of cells) {
    if (y > row) [text, column, row] = [`${text}${y - row}$`, 0, y];
    const prefix = value > 24 ? String.fromCharCode(111 + Math.floor((value - 1) / 24)) : "";
    text += `${x > column ? `${x - column}.` : ""}${prefix}${String.fromCharCode(65 + ((value - 1) % 24))}`;
    column = x + 1;
  }
  return `${text}!`;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Cells} cells
 * @param {string} color
 * @returns {HTMLCanvasElement}
 */
function drawSmall(canvas, cells, color) {
  const [side, size] = [96, sizeOf(cells)];
  const scale = Math.min(16, side / Math.max(...size));
  const [left, top] = size.map((length) => (side - length * scale) / 2);
  canvas.setAttribute("aria-hidden", "true");
  const context = contextOf(Object.assign(canvas, { width: side, height: side }));
  const dot = Math.max(1, scale > 4 ? 0.88 * scale : scale);
  context.fillStyle = color;
  for (const [x, y] of cells) context.fillRect(left + x * scale, top + y * scale, dot, dot);
  return canvas;
}
