// The board is the canvas in the middle of the page.

import { byId, contextOf } from "../ui/dom.js";
import { onThemeChange } from "../ui/theme.js";
import { Camera, PLANE, SHAPES_FROM_PX } from "./camera.js";
import { Follower } from "./follower.js";
import { paint } from "./painter.js";
import { showRuler } from "./ruler.js";

/** @import { Cell } from "../core/types.js" */
/** @import { World } from "../core/world.js" */

/** A gesture counts as over after this long. */
const SETTLE_MS = 150;
const GLIDE_MS = 180;
const REDUCED_MOTION = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * A Board shows the world through its camera, with other parts' overlays on top. It redraws at most once for each
 * animation frame, and keeps the camera's place in the address.
 */
export class Board {
  canvas = byId("board", HTMLCanvasElement);
  camera = new Camera();
  follower = new Follower(this.camera);
  /** @type {((context: CanvasRenderingContext2D) => void)[]} They draw on top of the world. */
  overlays = [];
  /** The name of the thing that is not dimmed, if the others are. */
  highlighted = "";
  #world;
  #requested = false;
  #settling = 0;
  #gliding = 0;
  /** The address has a place that the camera has not taken yet. */
  #isArriving = true;

  /** @param {World} world */
  constructor(world) {
    this.#world = world;
    world.on("switch", () => {
      [this.#isArriving, this.highlighted] = [true, ""];
      clearTimeout(this.#settling);
      this.follower.reset();
    });
    addEventListener("popstate", () => (this.#isArriving = true));
    world.on("heading", () => this.#measure());
    world.on("frame", () => {
      this.#tellFollower();
      this.redraw();
    });
    new ResizeObserver(() => this.#measure()).observe(this.canvas);
    onThemeChange(() => this.redraw());
  }

  /**
   * @param {MouseEvent} event
   * @returns {number[]} In the canvas's pixels.
   */
  pixelAt({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return [(clientX - left) * devicePixelRatio, (clientY - top) * devicePixelRatio];
  }

  /**
   * The cell under a pointer. It may lie outside the world.
   * @param {MouseEvent} event
   * @returns {Cell}
   */
  cellAt(event) {
    return this.camera.cellAt(this.pixelAt(event));
  }

  /**
   * @param {(camera: Camera) => void} change
   * @param {number[]} [pixel] What a zoom holds on to.
   */
  move(change, pixel = this.camera.middle) {
    cancelAnimationFrame(this.#gliding);
    change(this.camera);
    this.redraw();
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => this.#settle(pixel), SETTLE_MS);
  }

  /**
   * Zooms smoothly, for keys, buttons and wheels that click.
   * @param {number} factor
   * @param {number[]} [pixel]
   */
  glide(factor, pixel = this.camera.middle) {
    const [started, from] = [performance.now(), this.camera.scale];
    const step = () => {
      const share = REDUCED_MOTION.matches ? 1 : Math.min(1, (performance.now() - started) / GLIDE_MS);
      this.move((camera) => camera.zoomTo(from * factor ** (1 - (1 - share) ** 3), pixel), pixel);
      if (share < 1) this.#gliding = requestAnimationFrame(step);
    };
    cancelAnimationFrame(this.#gliding);
    this.#gliding = requestAnimationFrame(step);
  }

  fit() {
    this.follower.fit();
    this.move((camera) => (camera.place = ""));
  }

  redraw() {
    if (this.#requested) return;
    this.#requested = true;
    requestAnimationFrame(() => {
      this.#requested = false;
      this.draw();
    });
  }

  /**
   * Goes to whole pixels for a cell, and puts the place into the address.
   * @param {number[]} pixel
   */
  #settle(pixel) {
    const { camera } = this;
    if (camera.scale >= SHAPES_FROM_PX && !camera.isFitted) camera.zoomTo(Math.round(camera.scale), pixel);
    const query = new URLSearchParams(location.search);
    if (camera.place) query.set("at", camera.place);
    else query.delete("at");
    history.replaceState(null, "", `?${String(query).replaceAll("%2C", ",")}`);
    this.redraw();
  }

  #tellFollower() {
    this.follower.see(this.#world.status?.extent, Boolean(this.#world.heading?.running));
  }

  #measure() {
    const { canvas, camera } = this;
    if (!this.#world.heading || !canvas.clientWidth) return;
    const { width, height, border } = this.#world.heading.params;
    const style = getComputedStyle(canvas);
    if (camera.isEndless !== this.#world.isEndless) this.follower.reset();
    camera.bounds = this.#world.isEndless ? PLANE : { corner: [0, 0], size: [width, height] };
    camera.room = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
    camera.margin = ["--margin-x", "--margin-y"].map(
      (name) => parseFloat(style.getPropertyValue(name)) * devicePixelRatio,
    );
    if (canvas.width !== camera.room[0] || canvas.height !== camera.room[1])
      [canvas.width, canvas.height] = camera.room;
    if (this.#isArriving) camera.place = new URLSearchParams(location.search).get("at") ?? "";
    this.#isArriving = false;
    camera.confine();
    this.#tellFollower();
    document.body.dataset.border = border;
    this.draw();
  }

  draw() {
    const { camera } = this;
    const { heading, tileCache } = this.#world;
    if (!heading || this.#isArriving) return;
    const isFollowing = camera.isEndless && camera.isFitted;
    byId("fit", HTMLElement).classList.toggle("following", isFollowing);
    if (isFollowing && this.follower.advance(!REDUCED_MOTION.matches)) this.redraw();
    this.#world.watch(camera.view);
    if (camera.isEndless) showRuler(camera);
    else this.#placeGround();
    const context = contextOf(this.canvas);
    context.clearRect(0, 0, this.canvas.width, this.canvas.height);
    paint(context, camera, tileCache.inView(camera.view), heading.description, this.highlighted);
    for (const overlay of this.overlays) overlay(context);
  }

  /** The world's own background and border lie under the canvas. They are cut off a little outside it. */
  #placeGround() {
    const { camera } = this;
    const corners = [[0, 0], camera.bounds.size].map((cell) => camera.nearBoard(camera.pixelOf(cell)));
    const [left, top, right, bottom] = corners.flat().map((pixel) => pixel / devicePixelRatio);
    const box = { left: `${left}px`, top: `${top}px`, width: `${right - left}px`, height: `${bottom - top}px` };
    Object.assign(byId("ground", HTMLElement).style, box);
  }
}
