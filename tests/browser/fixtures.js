// A real server for each test, and pages whose consoles must stay clean.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";

import { SHARED_NAME } from "./playwright.config.js";

// `cargo test` and `cargo build` both leave it there.
const BINARY = process.env.BIOTOPE ?? fileURLToPath(new URL("../../target/debug/biotope", import.meta.url));

class Server {
  #lines;

  async start(...flags) {
    const port = this.url ? new URL(this.url).port : "0";
    const words = ["serve", "--port", port, "--log", "error", ...(flags.length ? flags : ["--ephemeral"])];
    this.process = spawn(BINARY, words, { stdio: ["ignore", "pipe", "inherit"] });
    this.#lines = createInterface(this.process.stdout)[Symbol.asyncIterator]();
    this.url = (await this.#lines.next()).value;
  }

  /** Starts again with keys, under a name that is not localhost, and reads the links that it prints. */
  async share() {
    await this.stop();
    this.page = `${this.url.replace("127.0.0.1", SHARED_NAME)}/`;
    await this.start("--ephemeral", "--public-url", this.page);
    this.links = {};
    for await (const line of this.#lines) {
      const [role, link] = line.split(/ +/);
      if (link?.includes("#key=")) this.links[role] = link;
      this.code = /the code (\S+)/.exec(line)?.[1];
      if (this.code) break;
    }
    this.key = this.keyOf("host");
  }

  keyOf(role) {
    return this.links[role].split("#key=")[1];
  }

  async stop(signal = "SIGTERM") {
    const exited = once(this.process, "exit");
    if (this.process.kill(signal)) await exited;
  }

  /** The path is under /api/worlds. */
  call(method, path, body) {
    return this.api(method, `/worlds${path}`, body);
  }

  /** The path is under /api. */
  async api(method, path, body, key = this.key) {
    const sent = typeof body === "string" ? body : JSON.stringify(body);
    const headers = key ? { Authorization: `Bearer ${key}` } : {};
    const response = await fetch(`${this.url}/api${path}`, { method, headers, body: sent });
    const text = await response.text();
    expect(response.ok, text).toBe(true);
    return response.headers.get("content-type")?.includes("json") ? JSON.parse(text) : text;
  }

  /** Paused, with seed 1. */
  create(name, preset, params = {}) {
    return this.call("POST", "", { name, preset, params, seed: 1 });
  }
}

export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  server: async ({}, use) => {
    const server = new Server();
    await server.start();
    await use(server);
    await server.stop();
  },

  /** Opens an address in a browser of its own. */
  visit: async ({ browser }, use) => {
    const [contexts, errors] = [[], []];
    await use(async (url, options) => {
      contexts.push(await browser.newContext(options));
      const page = await contexts.at(-1).newPage();
      page.on("pageerror", (error) => errors.push(error.message));
      page.on("console", (message) => {
        // The browser itself logs each refused request and each lost connection.
        if (!/^(Failed to load resource|WebSocket connection)/.test(message.text())) errors.push(message.text());
      });
      await page.goto(url);
      return page;
    });
    await Promise.all(contexts.map((context) => context.close()));
    expect(errors).toEqual([]);
  },

  /** Opens a world, and waits for its first frame. */
  open: async ({ visit, server }, use) => {
    await use(async (world, options) => live(await visit(`${server.url}/${world ? `?world=${world}` : ""}`, options)));
  },
});

export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true, deviceScaleFactor: 2 };

/** Waits for the first frame. */
export async function live(page) {
  await expect(page.locator("#viewers")).not.toHaveText("0");
  return page;
}

export function button(page, name) {
  return page.getByRole("button", { name, exact: true });
}

export async function typeCode(page, code) {
  await page.getByLabel("Code or link").fill(code);
  await button(page, "Join").click();
}

export function expectWorld(server, name, wanted) {
  return expect.poll(() => server.call("GET", `/${name}`)).toMatchObject(wanted);
}

export function edits(server, name) {
  return server.call("GET", `/${name}/edits`);
}

/** Gives every request of a page a quarter of a second of delay, as on a crowded Wi-Fi. */
export async function slowDown(page) {
  const network = await page.context().newCDPSession(page);
  await network.send("Network.enable");
  const conditions = { offline: false, latency: 250, downloadThroughput: -1, uploadThroughput: -1 };
  await network.send("Network.emulateNetworkConditions", conditions);
}

/** Holds a page's requests to a URL back. The function that it returns lets them go. */
export async function holdBack(page, url) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(url, (route) => released.then(() => route.continue()));
  return release;
}

/** Moves a finger from one point of the screen to another. */
export async function swipe(page, from, to) {
  const screen = await page.context().newCDPSession(page);
  const touch = (type, touchPoints) => screen.send("Input.dispatchTouchEvent", { type, touchPoints });
  const pointAt = (share) => ({ x: from[0] + share * (to[0] - from[0]), y: from[1] + share * (to[1] - from[1]) });
  await touch("touchStart", [pointAt(0)]);
  for (let step = 1; step <= 10; step++) await touch("touchMove", [pointAt(step / 10)]);
  await touch("touchEnd", []);
}

/** The cells that are not empty, each as "x,y". */
export async function liveCells(server, name) {
  const { cells } = await server.call("GET", `/${name}/grid?format=json`);
  return cells.flatMap((row, y) => row.flatMap((value, x) => (value ? [`${x},${y}`] : [])));
}

/** The canvas's red, green, blue and alpha at a point of the screen. */
export function colorAt(page, point) {
  return page.locator("#board").evaluate((canvas, [x, y]) => {
    const [{ left, top }, copy] = [canvas.getBoundingClientRect(), new OffscreenCanvas(1, 1).getContext("2d")];
    copy.drawImage(canvas, ...[left - x, top - y].map((offset) => Math.ceil(offset * devicePixelRatio)));
    return [...copy.getImageData(0, 0, 1, 1).data];
  }, point);
}

/** Where a cell's middle is on the screen, while the whole world is shown. */
export async function middleOf(page, [x, y], [width, height]) {
  const box = await page.evaluate(() => document.getElementById("ground").getBoundingClientRect().toJSON());
  return [box.x + ((x + 0.5) * box.width) / width, box.y + ((y + 0.5) * box.height) / height];
}

/** What the canvas shows, as a grid file of 0 and 1: whether each cell's middle is painted. */
export function painted(page, size) {
  return page.evaluate(([width, height]) => {
    const canvas = document.getElementById("board");
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    copy.drawImage(canvas, 0, 0);
    const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
    const [board, ground] = [canvas, document.getElementById("ground")].map((one) => one.getBoundingClientRect());
    const middle = (cell, cells, start, side) =>
      Math.floor((ground[start] - board[start] + ((cell + 0.5) * ground[side]) / cells) * devicePixelRatio);
    const alpha = (x, y) =>
      data[4 * (middle(y, height, "top", "height") * canvas.width + middle(x, width, "left", "width")) + 3];
    const row = (y) => Array.from({ length: width }, (_, x) => Number(alpha(x, y) === 255)).join(";");
    return Array.from({ length: height }, (_, y) => `${row(y)}\n`).join("");
  }, size);
}

export async function expectCanvasToMatch(page, server, world) {
  const { width, height } = (await server.call("GET", `/${world}`)).params;
  const grid = (await server.call("GET", `/${world}/grid`)).replace(/[2-9]/g, "1");
  await expect.poll(async () => (await painted(page, [width, height])) === grid).toBe(true);
}

export async function expectNothingSerious(page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.target)}`)).toEqual([]);
}

export async function dropFile(page, name, text) {
  await page.evaluate(
    ([name, text]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], name));
      dispatchEvent(new DragEvent("drop", { dataTransfer }));
    },
    [name, text],
  );
}

export async function loadFile(page, what, file) {
  await button(page, "Files").click();
  const chooser = page.waitForEvent("filechooser");
  await button(page, `Load ${what}`).click();
  await (await chooser).setFiles(file);
}

export async function saveFile(page, what) {
  await button(page, "Files").click();
  const download = page.waitForEvent("download");
  await button(page, `Save ${what}`).click();
  return (await download).path();
}
