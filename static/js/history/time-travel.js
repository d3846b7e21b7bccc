// This file moves the world through its history.

import { byId, counted, formatCount } from "../ui/dom.js";
import { showError, toast } from "../ui/messages.js";

/** @import { Edit, Summary } from "../core/types.js" */
/** @import { World } from "../core/world.js" */
/** @import { Stepper } from "./stepper.js" */

/** @type {Record<string, string>} */
const VERBS = { seek: "moved the world to", undo: "undid an edit at", redo: "redid an edit at" };
/** A held key must not pile up moves that go on long after it is let go. */
const MOST_QUEUED = 8;

/**
 * TimeTravel sends steps, seeks, undos and redos, and says when someone else has made one. It sends them one at a time,
 * since each depends on where the one before has led.
 */
export class TimeTravel {
  /** @type {number | undefined} The tick that this page is on its way to. */
  wanted;
  #world;
  #stepper;
  #seeking = false;
  /** Ends when the latest seek has arrived. */
  #arrival = Promise.resolve();
  /** Steps, undos and redos take turns, since each depends on where the one before has led. */
  #queue = Promise.resolve();
  #queued = 0;
  #underWay = 0;
  /** @type {number | undefined} The server's count of journeys, as far as this page has made or announced them. */
  #explained;

  /**
   * @param {World} world
   * @param {Stepper} stepper
   */
  constructor(world, stepper) {
    this.#world = world;
    this.#stepper = stepper;
    const [back, step, undo, redo] = ["back", "step", "undo", "redo"].map((id) => byId(id, HTMLButtonElement));
    back.onclick = () => this.#enqueue(() => this.#step(-1));
    step.onclick = () => this.stepForward();
    undo.onclick = () => this.#enqueue(() => this.#undo("undo", "Undone"));
    redo.onclick = () => this.#enqueue(() => this.#undo("redo", "Redone"));
    world.on("switch", () => (this.#explained = this.wanted = undefined));
    world.on("online", (online) => online || (this.#explained = undefined));
    world.on("frame", ({ tick }) => {
      const { first = 0, can_undo = false, can_redo = false } = world.heading?.history ?? {};
      [back.disabled, undo.disabled, redo.disabled] = [tick <= first, !can_undo, !can_redo];
      this.#announce();
      if (!this.#seeking) this.wanted = undefined;
    });
  }

  /**
   * Goes to a tick. While a request is out, only the latest tick that is asked for is kept.
   * @param {number} tick
   */
  seek(tick) {
    this.wanted = tick;
    if (!this.#seeking) this.#arrival = this.#seekWanted();
  }

  async #seekWanted() {
    this.#seeking = true;
    for (let sent; this.wanted !== undefined && this.wanted !== sent;) {
      sent = this.wanted;
      const summary = await this.#travel("seek", { tick: sent });
      if (!summary && this.wanted === sent) this.wanted = undefined;
    }
    this.#seeking = false;
    if (this.wanted === this.#world.status?.tick) this.wanted = undefined;
  }

  stepForward() {
    this.#enqueue(() => (this.#world.hasEditsAhead ? this.#stepTowardEdits() : this.#step(1)));
  }

  /** Goes to just before the latest burst of guests' edits. The server's note says how many that takes back. */
  undoBurst() {
    this.#enqueue(() => this.#travel("undo", { burst: true }));
  }

  /** @param {() => unknown} move It is dropped if the page has gone to another world by its turn. */
  #enqueue(move) {
    if (this.#queued >= MOST_QUEUED) return;
    const { name } = this.#world;
    this.#queued++;
    this.#queue = this.#queue
      .then(async () => {
        if (name === this.#world.name) await move();
      })
      .catch(showError)
      .finally(() => this.#queued--);
  }

  /**
   * Goes one leap back or on. Within the history a step is a seek, which cuts nothing.
   * @param {1 | -1} direction
   */
  #step(direction) {
    const { status, heading } = this.#world;
    if (!status || !heading) return;
    const from = this.wanted ?? status.tick;
    const tick = Math.min(Math.max(from + direction * heading.leap, heading.history.first), status.last);
    if (Math.sign(tick - from) === direction) this.seek(tick);
    else if (direction > 0) void this.#stepper.step();
  }

  /**
   * Steps on in a world that has edits ahead. A seek would make an undone edit again, so from just before one, the world
   * plays on without it. An edit of a later tick is part of the history, and is replayed with a toast.
   */
  async #stepTowardEdits() {
    await this.#arrival;
    const { tick, edits } = await this.#editsAhead();
    const nextEditTick = edits[0]?.tick;
    const last = this.#world.status?.last ?? 0;
    if (nextEditTick === tick || tick >= last) return this.#stepper.step();
    const next = Math.min(tick + (this.#world.heading?.leap ?? 1), last);
    this.seek(next);
    await this.#arrival;
    if (!(nextEditTick <= next)) return;
    const left = (await this.#editsAhead()).edits.length;
    if (left < edits.length) this.#announceReplay(edits.slice(0, edits.length - left));
  }

  /** @returns {Promise<{tick: number, edits: Edit[]}>} Where the world stands, and people's edits from there on. */
  async #editsAhead() {
    /** @type {{tick: number, body: Edit[]}} */
    const { tick, body } = await this.#world.getWithTick("edits");
    return { tick, edits: body.filter(({ undone, kind }) => undone && kind !== "benched") };
  }

  /** @param {Edit[]} edits Those that a step has made again. */
  #announceReplay([first, ...others]) {
    const more = others.length ? `, and ${counted(others.length, "more edit")}` : "";
    const undo = () => this.#enqueue(() => this.#undo("undo", "Undone", { id: first.id }));
    toast(`This step replayed an edit: ${first.author} ${first.what}${more}.`, "note", "journey", [
      "Take it back",
      undo,
    ]);
  }

  /**
   * @param {"undo" | "redo"} route
   * @param {string} done
   * @param {{id: number}} [edit] The nearest one, if left out.
   */
  async #undo(route, done, edit) {
    const tick = this.#world.status?.tick;
    const summary = await this.#travel(route, edit);
    // A running world has gone on since the edit, and that jump may surprise.
    if (summary && summary.tick !== tick)
      toast(`${done}. The world is paused at tick ${formatCount(summary.tick)}.`, "note", "journey");
  }

  /**
   * @param {string} route
   * @param {object} [body]
   * @returns {Promise<Summary | undefined>}
   */
  async #travel(route, body) {
    this.#underWay++;
    const summary = await this.#world.command("POST", route, body, (why) => toast(why, "problem", "journey"));
    this.#underWay--;
    if (summary?.name === this.#world.name && !summary.stopped && this.#explained !== undefined) this.#explained++;
    return summary;
  }

  #announce() {
    const { heading, status } = this.#world;
    if (!heading || !status) return;
    const { count, last } = heading.journeys;
    this.#explained ??= count;
    if (this.#underWay || count <= this.#explained) return;
    this.#explained = count;
    toast(`Someone else ${VERBS[last]} tick ${formatCount(status.tick)}.`, "note", "journey");
  }
}
