// The world that the page shows: what is known of it, who wants to hear, and how to change it.

import { request, worldUrl } from "./api.js";
import { Link } from "./link.js";
import { messageOf, toast } from "./messages.js";
import { Mirror } from "./mirror.js";

/** @import { Heading, Status } from "./types.js" */

/**
 * @typedef {object} Events
 * @property {string} switch Another world was opened.
 * @property {Heading} heading
 * @property {Status} frame
 * @property {boolean} online
 */

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 3000;

export class World {
  name = "";
  /** @type {Heading | undefined} */
  heading;
  /** @type {Status | undefined} */
  status;
  mirror = new Mirror();
  #events = new EventTarget();
  /** @type {Link | undefined} */
  #link;
  #retryMs = FIRST_RETRY_MS;
  #online = false;
  #view = "";

  /**
   * @template {keyof Events} Name
   * @param {Name} name
   * @param {(detail: Events[Name]) => void} listener
   */
  on(name, listener) {
    this.#events.addEventListener(name, (event) => listener(/** @type {CustomEvent} */ (event).detail));
  }

  /**
   * @template {keyof Events} Name
   * @param {Name} name
   * @param {Events[Name]} detail
   */
  #emit(name, detail) {
    this.#events.dispatchEvent(new CustomEvent(name, { detail }));
  }

  /** @param {string} name */
  open(name) {
    if (name !== this.name) {
      this.name = name;
      this.#emit("switch", name);
    }
    this.#link?.abandon();
    this.#view = "";
    this.#link = new Link(name, {
      onFrame: (mirror, status, heading) => this.#show(mirror, status, heading),
      onClose: () => {
        this.#online = false;
        this.#emit("online", false);
      },
    });
  }

  /**
   * Longer after each failure, and uneven, so that a room full of pages does not come back all at once.
   * @returns {number}
   */
  nextRetryMs() {
    this.#retryMs = Math.min(this.#retryMs * 1.5, LONGEST_RETRY_MS);
    return this.#retryMs * (0.5 + Math.random() / 2);
  }

  /**
   * @param {Mirror} mirror
   * @param {Status} status
   * @param {Heading} [heading]
   */
  #show(mirror, status, heading) {
    Object.assign(this, { mirror, status });
    if (heading) {
      this.heading = heading;
      this.#emit("heading", heading);
    }
    this.#emit("frame", status);
    if (!this.#online) {
      this.#online = true;
      this.#retryMs = FIRST_RETRY_MS;
      this.#emit("online", true);
    }
  }

  /** @param {{x: number, y: number, width: number, height: number, level: number}} view */
  watch(view) {
    if (JSON.stringify(view) !== this.#view) this.#link?.send({ view });
    this.#view = JSON.stringify(view);
  }

  /**
   * The latest value of a stat.
   * @param {string} stat
   * @returns {number}
   */
  count(stat) {
    return this.status?.counts[this.heading?.stats.indexOf(stat) ?? -1] ?? 0;
  }

  /**
   * Asks the server for a change, and shows its notes or its refusal.
   * @param {string} method
   * @param {string} route
   * @param {object} [body]
   * @returns {Promise<boolean>} Whether it was done.
   */
  async command(method, route, body) {
    try {
      const summary = await request(method, worldUrl(this.name, route), body);
      for (const note of summary.notes ?? []) toast(note);
      return true;
    } catch (error) {
      toast(messageOf(error), "problem");
      return false;
    }
  }
}
