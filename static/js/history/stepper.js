// This file sends the steps that go past the end of the history. One of a large leap may take minutes.

import { byId } from "../ui/dom.js";

/** @import { World } from "../core/world.js" */

/** A step that is not done by then is a long one. */
const PATIENCE_MS = 400;

/** A Stepper plays one leap on, and shows how far it has come if that takes long. Any command interrupts it. */
export class Stepper {
  /** Called when a step turns out to be long, and when that one ends. */
  onChange = () => {};
  #world;
  #progress = byId("stepping", HTMLProgressElement);
  /** @type {{start: number, ticks: number} | undefined} The latest step, while it is under way. */
  #step;

  /** @param {World} world */
  constructor(world) {
    this.#world = world;
    world.on("frame", () => this.#showProgress());
    world.on("switch", () => this.#end());
  }

  /** Whether a long step is under way. */
  get isBusy() {
    return !this.#progress.hidden;
  }

  async step() {
    const { heading, status } = this.#world;
    if (!heading || !status || this.isBusy) return;
    const step = (this.#step = { start: status.tick, ticks: heading.leap });
    const timer = setTimeout(() => step === this.#step && step.ticks > 1 && this.#setBusy(true), PATIENCE_MS);
    await this.#world.change("POST", "step", { ticks: step.ticks });
    clearTimeout(timer);
    if (step === this.#step) this.#end();
  }

  #end() {
    this.#step = undefined;
    this.#setBusy(false);
  }

  /** @param {boolean} isBusy */
  #setBusy(isBusy) {
    this.#progress.hidden = !isBusy;
    this.#showProgress();
    this.onChange();
  }

  #showProgress() {
    const [step, { status, isEndless }] = [this.#step, this.#world];
    if (!step || !status) return;
    // On the plane, each doubling of the ticks tends to take about as long as the one before.
    const effort = (/** @type {number} */ ticks) => (isEndless ? Math.log1p(ticks) : ticks);
    this.#progress.value = effort(Math.max(0, status.tick - step.start)) / effort(step.ticks);
  }
}
