// Starts Firefox or WebKitGTK as Debian ships them. Playwright drives only its own builds of these, so this is WebDriver.

import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

import { Builder } from "selenium-webdriver";
import { waitForServer } from "selenium-webdriver/http/util.js";
import { findFreePort } from "selenium-webdriver/net/portprober.js";

import { startProxy } from "./proxy.js";

/** For each engine: its driver, and what to ask that for. */
const ENGINES = {
  firefox: {
    driver: ["geckodriver", "--websocket-port=0"],
    capabilities: (home) => ({
      browserName: "firefox",
      "moz:firefoxOptions": {
        binary: process.env.FIREFOX ?? execSync("command -v firefox-esr", { encoding: "utf8" }).trim(),
        prefs: { "browser.download.folderList": 2, "browser.download.dir": home },
      },
    }),
  },
  webkit: {
    driver: ["WebKitWebDriver"],
    capabilities: () => ({ browserName: "MiniBrowser" }),
  },
};

/** A Browser is one running browser, with a screen, a home folder and a proxy of its own. */
export class Browser {
  /** What its pages have written to the console, and their uncaught errors. */
  messages = [];
  #processes = [];
  #proxy;

  async start(name) {
    const engine = ENGINES[name];
    this.home = await mkdtemp(join(tmpdir(), `biotope-${name}-`));
    this.#proxy = await startProxy((message) => this.messages.push(message));
    const env = { PATH: process.env.PATH, HOME: this.home, DISPLAY: await this.#startScreen(), LANG: "C.UTF-8" };
    const port = await findFreePort("127.0.0.1");
    await this.#spawn([...engine.driver, `--port=${port}`], { env, stdio: "ignore" });
    const url = `http://127.0.0.1:${port}`;
    await waitForServer(url, 15_000);
    const address = `127.0.0.1:${this.#proxy.address().port}`;
    const proxy = { proxyType: "manual", httpProxy: address, sslProxy: address };
    this.driver = await new Builder()
      .usingServer(url)
      .withCapabilities({ ...engine.capabilities(this.home), proxy })
      .build();
  }

  async stop() {
    try {
      await this.driver?.quit();
    } finally {
      for (const child of this.#processes.reverse()) if (child.kill()) await once(child, "exit");
      this.#proxy.close();
      await rm(this.home, { recursive: true, maxRetries: 3 });
    }
  }

  /** Gives the screen's name, as in ":1". */
  async #startScreen() {
    const { stdout } = await this.#spawn(["Xvfb", "-displayfd", "1", "-screen", "0", "1440x1000x24"], {
      stdio: ["ignore", "pipe", "ignore"],
    });
    const [number] = await once(createInterface(stdout), "line");
    return `:${number}`;
  }

  async #spawn([program, ...words], options) {
    const child = spawn(program, words, options);
    await once(child, "spawn");
    this.#processes.push(child);
    return child;
  }
}
