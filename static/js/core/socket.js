// This file is the page's end of the live socket.

import { currentKey } from "./access-key.js";
import { giveUpWaiting, worldUrl } from "./api.js";
import { Heartbeat } from "./heartbeat.js";
import { ProtocolMismatch, TileCache } from "./tile-cache.js";

/** @import { News, Status } from "./types.js" */

/**
 * @typedef {object} Listener
 * @property {(tileCache: TileCache, status: Status, news: News) => void} onFrame
 * @property {(wasOpen: boolean, isDeleted: boolean) => void} onClose
 */

/** Half of what the server lets pile up. Acknowledging each frame would cost it as much as sending it. */
const WEIGHT_PER_ACK = 16;
/** A frame weighs one, and one more for each time this many bytes. */
const HEAVY_BYTES = 8192;
/** The code that the server closes with when the world is deleted. */
const DELETED = 4404;

/**
 * A WorldSocket is one connection to one world. It hands its listener each frame together with the text messages that
 * came before it, and acknowledges frames so that the server sends no more than the page can show.
 */
export class WorldSocket {
  #socket;
  #listener;
  #tileCache = new TileCache();
  /** @type {News} */
  #news = {};
  #queue = Promise.resolve();
  #unacknowledged = 0;
  #abandoned = false;
  #wasOpen = false;
  #heartbeat = new Heartbeat(
    () => this.send({ ping: true }),
    () => {
      giveUpWaiting();
      this.#end();
    },
  );

  /**
   * @param {string} name
   * @param {Listener} listener
   * @param {boolean} isPublic Whether it watches as the public does, with no key.
   */
  constructor(name, listener, isPublic) {
    const url = new URL(worldUrl(name, isPublic ? "watch" : "live"), location.href);
    url.protocol = url.protocol.replace("http", "ws");
    this.#listener = listener;
    this.#socket = new WebSocket(url, currentKey() && !isPublic ? ["biotope", `key.${currentKey()}`] : "biotope");
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onmessage = ({ data }) => {
      this.#heartbeat.hear();
      this.#queue = this.#queue.then(() => this.#receive(data)).catch((error) => this.#fail(error));
    };
    this.#socket.onopen = () => {
      this.#wasOpen = true;
      this.#heartbeat.hear();
    };
    this.#socket.onclose = ({ code }) => this.#end(code === DELETED);
  }

  /** @param {boolean} isDeleted */
  #end(isDeleted = false) {
    if (this.#abandoned) return;
    this.abandon();
    this.#listener.onClose(this.#wasOpen, isDeleted);
  }

  /**
   * @param {object} message
   * @returns {boolean} False if the socket is not open.
   */
  send(message) {
    const isOpen = this.#socket.readyState === WebSocket.OPEN;
    if (isOpen) this.#socket.send(JSON.stringify(message));
    return isOpen;
  }

  /** Closes it without telling the listener. */
  abandon() {
    this.#abandoned = true;
    this.#heartbeat.stop();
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
    const apply = await this.#tileCache.prepare(new Uint8Array(data));
    if (this.#abandoned) return;
    this.#listener.onFrame(this.#tileCache, apply(), this.#news);
    this.#news = {};
    this.#acknowledge(1 + Math.floor(data.byteLength / HEAVY_BYTES));
  }

  /**
   * Waits for the screen, so a slow or hidden page is sent no more than it shows.
   * @param {number} weight
   */
  #acknowledge(weight) {
    const isUnderWay = this.#unacknowledged >= WEIGHT_PER_ACK;
    this.#unacknowledged += weight;
    if (isUnderWay || this.#unacknowledged < WEIGHT_PER_ACK) return;
    requestAnimationFrame(() => {
      this.send({ ack: this.#unacknowledged });
      this.#unacknowledged = 0;
    });
  }

  /** @param {unknown} error */
  #fail(error) {
    if (error instanceof ProtocolMismatch) return location.reload();
    // A new socket starts from keyframes, which mends whatever went wrong.
    console.error(error);
    this.#end();
  }
}
