// Moving the world in time: stepping, seeking, undoing and redoing, and saying when someone else does.

import { byId, formatCount } from "./dom.js";
import { toast } from "./messages.js";

/** @import { Summary } from "./types.js" */
/** @import { World } from "./world.js" */

/** @type {Record<string, string>} */
const DEEDS = { seek: "moved the world to", undo: "undid an edit at", redo: "redid an edit at" };

export class Journeys {
  /** @type {number | undefined} The tick that this page is on its way to. */
  wanted;
  #world;
  #seeking = false;
  #underWay = 0;
  /** @type {number | undefined} The server's count of journeys, as far as this page has made or announced them. */
  #explained;

  /** @param {World} world */
  constructor(world) {
    this.#world = world;
    const [back, step, undo, redo] = ["back", "step", "undo", "redo"].map((id) => byId(id, HTMLButtonElement));
    back.onclick = () => this.#step(-1);
    step.onclick = () => this.#step(1);
    undo.onclick = () => this.#undo("undo", "Undone");
    redo.onclick = () => this.#undo("redo", "Redone");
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
   * One request at a time. While it is out, only the latest wish is kept.
   * @param {number} tick
   */
  async seek(tick) {
    this.wanted = tick;
    if (this.#seeking) return;
    this.#seeking = true;
    for (let sent; this.wanted !== undefined && this.wanted !== sent;) {
      sent = this.wanted;
      if (!(await this.#travel("seek", { tick: sent }))) this.wanted = undefined;
    }
    this.#seeking = false;
    if (this.wanted === this.#world.status?.tick) this.wanted = undefined;
  }

  /**
   * Within the history a step is a seek, which cuts nothing.
   * @param {1 | -1} direction
   */
  #step(direction) {
    const { status, heading } = this.#world;
    if (!status || !heading) return;
    const tick = (this.wanted ?? status.tick) + direction;
    if (tick >= heading.history.first && tick <= status.last) void this.seek(tick);
    else if (direction > 0) void this.#world.change("POST", "step");
  }

  /**
   * @param {"undo" | "redo"} route
   * @param {string} done
   */
  async #undo(route, done) {
    const tick = this.#world.status?.tick;
    const summary = await this.#travel(route);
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
    const summary = await this.#world.command("POST", route, body);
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
    toast(`Someone else ${DEEDS[last]} tick ${formatCount(status.tick)}.`, "note", "journey");
  }
}
