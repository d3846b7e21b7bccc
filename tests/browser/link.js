// A network between a page and its server that can lag, drop its connections, and go silent.

import { once } from "node:events";
import { connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

import { test as base } from "./fixtures.js";

/** A Link is a TCP proxy on loopback. It starts as a perfect network. */
class Link {
  /** How long each byte takes in each direction, in milliseconds. */
  lag = 0;
  #isSilent = false;
  #open = new Set();
  #listener = createServer({ allowHalfOpen: true, noDelay: true }, (near) => this.#accept(near));
  #server;

  constructor(server) {
    this.#server = server;
  }

  async start() {
    await once(this.#listener.listen(0, "127.0.0.1"), "listening");
    this.url = this.to(this.#server.url);
  }

  async stop() {
    this.#listener.close();
    this.drop();
    await once(this.#listener, "close");
  }

  /** The address that leads through the link to one of the server's. */
  to(address) {
    return address.replace(/:\d+/, `:${this.#listener.address().port}`);
  }

  /** Closes every connection at once, at both ends. What is on its way is lost. */
  drop() {
    for (const { sockets } of this.#open) sockets.forEach((socket) => socket.destroy());
    this.#open.clear();
  }

  /** Swallows all bytes and closes nothing, as a gap in the Wi-Fi does. New connections hang too. */
  silence() {
    this.#isSilent = true;
  }

  /**
   * Ends the silence. A connection that has lost bytes stays silent for good, since its stream has a hole: only its
   * ends can give it up. One that was idle goes on, and so do new ones.
   */
  recover() {
    this.#isSilent = false;
  }

  #accept(near) {
    const port = Number(new URL(this.#server.url).port);
    const far = connect({ port, host: "127.0.0.1", allowHalfOpen: true, noDelay: true });
    const connection = { sockets: [near, far], isLost: false };
    this.#open.add(connection);
    this.#forward(connection, near, far);
    this.#forward(connection, far, near);
  }

  /** Passes on what one end sends, and that it ends, in order. */
  #forward(connection, from, to) {
    let queue = Promise.resolve();
    const send = (deliver) => {
      const arrival = this.lag && sleep(this.lag);
      queue = Promise.all([queue, arrival]).then(() => {
        connection.isLost ||= this.#isSilent;
        if (!connection.isLost && !to.destroyed) deliver();
      });
    };
    from.on("data", (bytes) => send(() => to.write(bytes)));
    from.on("end", () => send(() => to.end()));
    from.on("error", () => send(() => to.destroy()));
  }
}

export const test = base.extend({
  /** A link to the test's server, which also follows it through `share()` and restarts. */
  link: async ({ server }, use) => {
    const link = new Link(server);
    await link.start();
    await use(link);
    await link.stop();
  },
});
