// One live socket: turns its messages into headings and frames, in order.

import { worldUrl } from "./api.js";
import { currentKey } from "./key.js";
import { Mirror, Outdated } from "./mirror.js";

/** @import { News, Status } from "./types.js" */

/**
 * @typedef {object} Listener
 * @property {(mirror: Mirror, status: Status, news: News) => void} onFrame
 * @property {(wasOpen: boolean) => void} onClose
 */

/** Half of what the server lets pile up. Acknowledging each frame would cost it as much as sending it. */
const FRAMES_PER_ACK = 8;

export class Link {
  #socket;
  #listener;
  #mirror = new Mirror();
  /** @type {News} */
  #news = {};
  #queue = Promise.resolve();
  #unacknowledged = 0;
  #abandoned = false;

  /**
   * @param {string} name
   * @param {Listener} listener
   */
  constructor(name, listener) {
    const url = new URL(worldUrl(name, "live"), location.href);
    url.protocol = url.protocol.replace("http", "ws");
    this.#listener = listener;
    this.#socket = new WebSocket(url, currentKey() ? ["biotope", `key.${currentKey()}`] : "biotope");
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onmessage = ({ data }) => {
      this.#queue = this.#queue.then(() => this.#receive(data)).catch((error) => this.#fail(error));
    };
    let wasOpen = false;
    this.#socket.onopen = () => (wasOpen = true);
    this.#socket.onclose = () => {
      if (!this.#abandoned) listener.onClose(wasOpen);
      this.#abandoned = true;
    };
  }

  /** @param {object} message */
  send(message) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  /** Closes it without telling the listener. */
  abandon() {
    this.#abandoned = true;
    this.#socket.close();
  }

  /** @param {string | ArrayBuffer} data */
  async #receive(data) {
    if (typeof data === "string") {
      // It belongs to the frame that follows, and is held back until then.
      const message = JSON.parse(data);
      this.#news = { ...this.#news, [message.type]: message };
      return;
    }
    const apply = await this.#mirror.prepare(new Uint8Array(data));
    if (this.#abandoned) return;
    this.#listener.onFrame(this.#mirror, apply(), this.#news);
    this.#news = {};
    this.#acknowledge();
  }

  /** Waits for the screen, so a slow or hidden page is sent no more than it shows. */
  #acknowledge() {
    if (++this.#unacknowledged !== FRAMES_PER_ACK) return;
    requestAnimationFrame(() => {
      this.send({ ack: this.#unacknowledged });
      this.#unacknowledged = 0;
    });
  }

  /** @param {unknown} error */
  #fail(error) {
    if (error instanceof Outdated) return location.reload();
    // A new socket starts from keyframes, which mends whatever went wrong.
    console.error(error);
    this.#socket.close();
  }
}
