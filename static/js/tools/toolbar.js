// The toolbar floats over the board. It has a brush for each legend entry, the eraser, and the other tools.

import { swatch } from "../board/sprites.js";
import { fitStandings } from "../panels/tabs.js";
import { byId, icon, make, press, setText } from "../ui/dom.js";
import { onThemeChange } from "../ui/theme.js";

/** @import { LegendEntry } from "../core/server-types.js" */
/** @import { Tool } from "../core/types.js" */
/** @import { World } from "../core/world.js" */

/** @typedef {"brush" | "stamp" | "inspect" | "select"} ToolName */

const ERASE = "erase";
/** Cells across. */
const SIZES = [1, 3, 7, 15];
/** This many take two columns in a low window. */
const MANY_BRUSHES = 9;

/**
 * A Toolbar knows which tool, brush and size are chosen. Each tool adds itself to it, and `Gestures` asks it which one
 * gets the pointer.
 */
export class Toolbar {
  brush = "";
  size = 1;
  /** @type {Partial<Record<ToolName, Tool>>} Each tool puts itself here. */
  tools = {};
  /** @type {ToolName} */
  #chosen = "brush";
  /** @type {LegendEntry[]} */
  #legend = [];
  #buttons = byId("brushes", HTMLElement);
  #world;

  /** @param {World} world */
  constructor(world) {
    this.#world = world;
    world.on("heading", ({ description: { legend } }) => {
      document.body.classList.toggle("has-rule", world.hasRule);
      if (this.brush && JSON.stringify(legend) === JSON.stringify(this.#legend)) return;
      this.#legend = legend;
      if (!legend.some((thing) => thing.name === this.brush)) this.brush = this.#names[0];
      this.#build();
    });
    world.on("frame", () => {
      setText(byId("obstacle", HTMLElement), world.obstacle);
      document.body.classList.toggle("drawing", world.mayDraw);
      if (document.body.dataset.tool !== this.toolName) this.#show();
    });
    onThemeChange(() => this.#build());
    byId("next-brush", HTMLButtonElement).onclick = () => this.cycle(1);
    byId("brush-size", HTMLButtonElement).onclick = () => this.resize(1);
    for (const name of /** @type {const} */ (["inspect", "select"])) {
      byId(`tool-${name}`, HTMLButtonElement).onclick = () => this.take(this.#chosen === name ? "brush" : name);
    }
  }

  /** @returns {ToolName} The one that was chosen, if it can be used here and now. */
  get toolName() {
    const { mayDraw, hasRule } = this.#world;
    const name = hasRule || this.#chosen === "inspect" ? this.#chosen : "brush";
    return mayDraw || name === "select" ? name : "inspect";
  }

  /** @returns {Tool} */
  get tool() {
    return this.tools[this.toolName] ?? {};
  }

  /** @param {ToolName} name */
  take(name) {
    this.#chosen = name;
    this.#show();
  }

  /** @returns {string[]} */
  get #names() {
    return [...this.#legend.map((thing) => thing.name), ERASE];
  }

  /** @param {number} place */
  pick(place) {
    this.brush = this.#names[place] ?? this.brush;
    this.take("brush");
    this.#buttons.querySelector("[aria-pressed=true]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** @param {1 | -1} direction */
  cycle(direction) {
    const names = this.#names;
    this.pick((names.indexOf(this.brush) + direction + names.length) % names.length);
  }

  /** @param {1 | -1} direction */
  resize(direction) {
    this.size = SIZES[(SIZES.indexOf(this.size) + direction + SIZES.length) % SIZES.length];
    const button = byId("brush-size", HTMLButtonElement);
    button.setAttribute("aria-label", `Brush size ${this.size}`);
    button.dataset.size = String(this.size);
    this.take("brush");
  }

  #show() {
    const name = (document.body.dataset.tool = this.toolName);
    const brush = name === "brush" ? this.#names.indexOf(this.brush) : -1;
    [...this.#buttons.children].forEach((button, place) => press(button, place === brush));
    for (const other of ["stamp", "inspect", "select"]) press(byId(`tool-${other}`, HTMLElement), other === name);
    fitStandings();
  }

  #build() {
    const pictures = [...this.#legend.map(swatch), icon(ERASE)];
    const buttons = this.#names.map((name, place) => {
      const title = place < 9 ? `${name} (${place + 1})` : name;
      return make(
        "button",
        { className: "quiet", "aria-label": name, title, onclick: () => this.pick(place) },
        pictures[place],
      );
    });
    this.#buttons.replaceChildren(...buttons);
    document.body.classList.toggle("many-brushes", buttons.length >= MANY_BRUSHES);
    this.#show();
  }
}
