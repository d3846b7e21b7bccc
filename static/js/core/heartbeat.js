// This file notices a socket that has gone silent. After a gap in the Wi-Fi or a sleep, a browser may never close it.

const PING_AFTER_SECONDS = 2;
const PATIENCE_SECONDS = 5;
/** A socket that is lost this early may only have been slow, with a large frame on its way. */
const YOUNG_SECONDS = 30;
const MOST_DOUBLINGS = 3;

/** How many sockets in a row were lost young. Each doubles the patience, so that even a slow link gets its frame. */
let earlyLosses = 0;

/**
 * A Heartbeat pings a quiet socket, and gives it up if nothing comes back. It counts its timer's beats and never reads
 * the clock, so neither a sleep nor a hidden tab's slow timer counts as silence.
 */
export class Heartbeat {
  #timer = setInterval(() => this.#beat(), 1000);
  #age = 0;
  #silence = 0;
  #hasHeard = false;
  #ping;
  #onLost;

  /**
   * @param {() => void} ping
   * @param {() => void} onLost
   */
  constructor(ping, onLost) {
    this.#ping = ping;
    this.#onLost = onLost;
  }

  /** Notes a sign of life. */
  hear() {
    [this.#silence, this.#hasHeard] = [0, true];
  }

  stop() {
    clearInterval(this.#timer);
  }

  #beat() {
    const patience = PATIENCE_SECONDS * (this.#hasHeard ? 2 ** Math.min(earlyLosses, MOST_DOUBLINGS) : 1);
    this.#age++;
    if (++this.#silence === PING_AFTER_SECONDS) this.#ping();
    if (this.#silence < patience) return;
    if (this.#hasHeard) earlyLosses = this.#age - this.#silence < YOUNG_SECONDS ? earlyLosses + 1 : 0;
    this.#onLost();
  }
}
