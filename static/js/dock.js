// The brush dock: one brush for each row of the legend, and the eraser.

import { byId, icon, make, setText } from "./dom.js";
import { swatch } from "./sprites.js";
import { onThemeChange } from "./theme.js";

/** @import { Thing } from "./types.js" */
/** @import { World } from "./world.js" */

const ERASE = "erase";

export class Dock {
  brush = "";
  /** @type {Thing[]} */
  #legend = [];
  #buttons = byId("brushes", HTMLElement);

  /** @param {World} world */
  constructor(world) {
    world.on("heading", ({ description: { legend } }) => {
      const names = (/** @type {Thing[]} */ things) => things.map((thing) => thing.name).join();
      if (names(legend) === names(this.#legend)) return;
      this.#legend = legend;
      if (!legend.some((thing) => thing.name === this.brush)) this.brush = legend[0].name;
      this.#build();
    });
    world.on("frame", () => {
      setText(byId("obstacle", HTMLElement), world.obstacle);
      document.body.classList.toggle("drawing", world.mayDraw);
    });
    onThemeChange(() => this.#build());
    byId("next-brush", HTMLButtonElement).onclick = () => this.cycle(1);
  }

  /** @returns {string[]} */
  get #names() {
    return [...this.#legend.map((thing) => thing.name), ERASE];
  }

  /** @param {number} place */
  pick(place) {
    this.brush = this.#names[place] ?? this.brush;
    for (const button of this.#buttons.children) button.ariaPressed = String(button.ariaLabel === this.brush);
    this.#buttons.querySelector("[aria-pressed=true]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** @param {1 | -1} direction */
  cycle(direction) {
    const names = this.#names;
    this.pick((names.indexOf(this.brush) + direction + names.length) % names.length);
  }

  #build() {
    const pictures = [...this.#legend.map(swatch), icon(ERASE)];
    const buttons = this.#names.map((name, place) => {
      const title = place < 9 ? `${name} (${place + 1})` : name;
      return make(
        "button",
        { className: "quiet", ariaLabel: name, title, onclick: () => this.pick(place) },
        pictures[place],
      );
    });
    this.#buttons.replaceChildren(...buttons);
    this.pick(this.#names.indexOf(this.brush));
  }
}
