// On the plane there is no whole world to show, so a fitted camera follows the pattern instead.

/** @import { Extent } from "../core/server-types.js" */
/** @import { Box } from "../core/types.js" */
/** @import { Camera } from "./camera.js" */

/** @type {Box} Where an empty plane is looked at. */
const ORIGIN = { corner: [0, 0], size: [0, 0] };
/** A small pattern, or none, is shown among at least this many cells a side. */
const LEAST_SIDE = 48;
/** The room on each side of a pattern, as a share of its size. One that runs gets more, to grow into. */
const PADDING = { paused: 0.04, running: 0.15 };
/** A pattern's tiles come a frame or two after they are asked for, so there must be room for where it is going. */
const FRAMES_AHEAD = 4;
/** The camera closes in once it could show the pattern this many times larger. */
const MOST_SLACK = 2.5;
/** In this time the camera goes about two thirds of the way that is left. */
const EASING_MS = 90;
/** Over more than so many boards, or so great a zoom, a glide would show nothing but empty space. */
const LONGEST_GLIDE = { boards: 2, zoom: 64 };

/**
 * A Follower keeps the pattern in a camera's sight. It holds still for as long as the pattern stays on the board and is
 * large enough, so that a glider is seen to fly and an oscillator does not shake the picture.
 */
export class Follower {
  /** Whether a pointer is down. The cells must not move away under a brush. */
  #isHeld = false;
  #camera;
  /** @type {Box | undefined} Where the cells were in the last frame. */
  #pattern;
  #wasRunning = false;
  /** @type {Box} What the camera shows, or is on its way to. */
  #target = padded(ORIGIN, 0);
  /** Whether the next change gets a new target in any case. A loaded file's frame may come after its fit. */
  #expectsChange = true;
  /** When the camera last moved, or 0 if it stands still. */
  #movedAt = 0;
  #mustJump = true;

  /** @param {Camera} camera */
  constructor(camera) {
    this.#camera = camera;
  }

  /** Forgets the pattern, since the board shows another world, or another kind of one. */
  reset() {
    [this.#pattern, this.#mustJump] = [undefined, true];
    this.fit();
  }

  /** Aims at the pattern as it is now. */
  fit() {
    this.#target = padded(this.#pattern ?? ORIGIN, PADDING.paused);
    this.#expectsChange = true;
  }

  /** @param {boolean} isHeld */
  hold(isHeld) {
    [this.#isHeld, this.#expectsChange] = [isHeld, false];
  }

  /**
   * Takes note of a frame, and aims anew if the pattern has left the board or become small.
   * @param {Extent | null | undefined} extent
   * @param {boolean} isRunning
   */
  see(extent, isRunning) {
    const before = this.#pattern;
    const pattern = extent ? { corner: [extent.x, extent.y], size: [extent.width, extent.height] } : undefined;
    const isSame = JSON.stringify(pattern) === JSON.stringify(before) && isRunning === this.#wasRunning;
    [this.#pattern, this.#wasRunning] = [pattern, isRunning];
    if (!pattern || this.#isHeld || isSame) return;
    const ahead = (/** @type {number} */ frames) => (isRunning && before ? swept(before, pattern, frames) : pattern);
    const fresh = padded(ahead(FRAMES_AHEAD), PADDING[isRunning ? "running" : "paused"]);
    const isSmall = this.#camera.scaleFor(fresh) > MOST_SLACK * this.#camera.scaleFor(this.#target);
    if (this.#expectsChange || isSmall || !this.#willShow(ahead(FRAMES_AHEAD / 2))) this.#target = fresh;
    this.#expectsChange = false;
  }

  /**
   * @param {Box} box
   * @returns {boolean} Whether all of it is on the board once the camera has arrived.
   */
  #willShow(box) {
    const [camera, target] = [this.#camera, this.#target];
    return camera.room.every((room, axis) => {
      const distance = box.corner[axis] - target.corner[axis] + (box.size[axis] - target.size[axis]) / 2;
      return (Math.abs(distance) + box.size[axis] / 2) * camera.scaleFor(target) <= room / 2 - camera.margin[axis] + 1;
    });
  }

  /**
   * Moves the camera toward the target, as far as it gets since the last call.
   * @param {boolean} mayGlide
   * @returns {boolean} Whether it has further to go.
   */
  advance(mayGlide) {
    const [camera, now] = [this.#camera, performance.now()];
    const [scale, way] = [camera.scaleFor(this.#target), camera.wayTo(this.#target)];
    const zoom = Math.max(scale / camera.scale, camera.scale / scale);
    const pixels = Math.hypot(...way) * Math.min(scale, camera.scale);
    const isFar = zoom > LONGEST_GLIDE.zoom || pixels > LONGEST_GLIDE.boards * Math.max(...camera.room);
    if (!mayGlide || this.#mustJump || isFar || (pixels < 1 && zoom < 1.002)) {
      camera.show(this.#target, scale);
      [this.#movedAt, this.#mustJump] = [0, false];
      return false;
    }
    const share = 1 - Math.exp((this.#movedAt ? this.#movedAt - now : -16) / EASING_MS);
    const next = camera.scale * (scale / camera.scale) ** share;
    // The middle keeps pace with the number of cells on the board, so that the move looks like a zoom about one point.
    const progress = zoom < 1.01 ? share : (1 / next - 1 / camera.scale) / (1 / scale - 1 / camera.scale);
    camera.shift(way.map((cells) => cells * progress));
    [camera.scale, this.#movedAt] = [next, now];
    return true;
  }
}

/**
 * @param {Box} box
 * @param {number} share Of its size, for each side.
 * @returns {Box} With room around it, in whole cells.
 */
function padded({ corner, size }, share) {
  const padding = size.map((cells) => Math.ceil(Math.max(cells * share, (LEAST_SIDE - cells) / 2)));
  return {
    corner: corner.map((cell, axis) => cell - padding[axis]),
    size: size.map((cells, axis) => cells + 2 * padding[axis]),
  };
}

/**
 * @param {Box} before
 * @param {Box} now
 * @param {number} frames
 * @returns {Box} All that a pattern covers in so many more frames, if its edges go on outward as they have.
 */
function swept(before, now, frames) {
  const moved = now.corner.map((cell, axis) => cell - before.corner[axis]);
  const backward = moved.map((cells) => frames * Math.max(0, -cells));
  const forward = moved.map((cells, axis) => frames * Math.max(0, cells + now.size[axis] - before.size[axis]));
  return {
    corner: now.corner.map((cell, axis) => cell - backward[axis]),
    size: now.size.map((cells, axis) => cells + backward[axis] + forward[axis]),
  };
}
