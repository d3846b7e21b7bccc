// This file has the form in which a teacher says what each behavior is worth.

import { make } from "../ui/dom.js";

/** @import { Gradebook, Weights } from "../core/server-types.js" */

/** @type {(keyof Weights)[]} */
const BEHAVIORS = ["color", "glyph", "moves", "eating", "fighting"];
/** Only these species have these behaviors. Critters in Infection neither eat nor fight. */
const CLASSIC = { species: ["Ant", "Bird", "Hippo", "Vulture"], behaviors: ["eating", "fighting"] };
/** The server's limit. */
const MOST_POINTS = 1000;

/** A WeightsForm has a field for each behavior. */
export class WeightsForm {
  element = make("div", { className: "weights", role: "group", "aria-label": "Points for each behavior" });
  /** @type {Weights} */
  #weights = { color: 1, glyph: 1, moves: 1, eating: 1, fighting: 1 };
  /** Whether the latest change has yet to come back in a gradebook. An earlier one's answer must not undo it. */
  #isAhead = false;
  #fields;

  /** @param {(weights: Weights) => unknown} onChange */
  constructor(onChange) {
    this.#fields = BEHAVIORS.map((name) => {
      const input = make("input", { type: "number", min: "0", max: `${MOST_POINTS}`, step: "any", required: true });
      input.oninput = () => {
        if (!input.validity.valid) return;
        [this.#weights, this.#isAhead] = [{ ...this.#weights, [name]: input.valueAsNumber }, true];
        onChange(this.#weights);
      };
      input.onblur = () => (input.valueAsNumber = this.#weights[name]);
      return { name, input, label: make("label", {}, name, input) };
    });
    this.element.dataset.host = "";
    this.element.append(make("span", { className: "muted" }, "Points for"), ...this.#fields.map(({ label }) => label));
  }

  /**
   * Shows a gradebook's weights, as far as they count for its species.
   * @param {Gradebook} gradebook
   */
  show({ species, weights }) {
    this.#isAhead &&= BEHAVIORS.some((name) => weights[name] !== this.#weights[name]);
    if (!this.#isAhead) this.#weights = weights;
    this.element.hidden = !species.length;
    const isClassic = species.some((name) => CLASSIC.species.includes(name));
    for (const { name, input, label } of this.#fields) {
      label.hidden = !isClassic && CLASSIC.behaviors.includes(name);
      if (input !== document.activeElement) input.valueAsNumber = this.#weights[name];
    }
  }
}
