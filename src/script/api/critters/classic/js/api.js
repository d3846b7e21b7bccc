// What the author of a classic critter sees: the course's names, and a world with no clock.

import { Color } from "./color.js";
import { enumeration, ids, newborn, places } from "./common.js";
import { host as anyHost } from "./host.js";

/**
 * What the process tells of the board. A critter that is not on it has the id 0.
 * @typedef {object} Senses
 * @property {(id: number) => number} x
 * @property {(id: number) => number} y
 * @property {(id: number, direction: number) => string} neighbor
 * @property {() => number} width
 * @property {() => number} height
 */

/** @type {Senses} */
const host = anyHost;

/** The directions and the attacks, in the order in which `../natives.rs` and `../mod.rs` number them. */
export const DIRECTIONS = ["NORTH", "EAST", "SOUTH", "WEST", "CENTER"];
export const ATTACKS = ["ROAR", "POUNCE", "SCRATCH", "FORFEIT"];

export const DIRECTION_PLACES = places(DIRECTIONS);

export const Direction = enumeration(["NORTH", "SOUTH", "EAST", "WEST", "CENTER"]);
export const Attack = enumeration(ATTACKS);

/**
 * The critter that is choosing its move, and what it is likely to ask. That saves many calls to the host.
 * NaN stands for no critter, since it equals no value that `this` can have.
 */
export const mover = { critter: /** @type {unknown} */ (NaN), id: 0, x: 0, y: 0, width: 0, height: 0 };

export class Critter {
  constructor() {
    if (newborn.id && !newborn.critter) ids.set((newborn.critter = this), newborn.id);
  }

  getMove() {
    return "CENTER";
  }
  eat() {
    return false;
  }
  fight() {
    return "FORFEIT";
  }
  toString() {
    return "?";
  }
  getColor() {
    return Reflect.get(Color, "BLACK");
  }

  win() {}
  lose() {}
  sleep() {}
  wakeup() {}
  mate() {}
  mateEnd() {}
  reset() {}

  getX() {
    return this === mover.critter ? mover.x : host.x(ids.get(this) ?? 0);
  }
  getY() {
    return this === mover.critter ? mover.y : host.y(ids.get(this) ?? 0);
  }
  getWidth() {
    return mover.critter ? mover.width : host.width();
  }
  getHeight() {
    return mover.critter ? mover.height : host.height();
  }
  /** @param {string} direction */
  getNeighbor(direction) {
    const way = typeof direction === "string" ? DIRECTION_PLACES[direction] : undefined;
    if (way === void 0) throw new TypeError(`getNeighbor takes a Direction, such as Direction.NORTH, not ${direction}`);
    return host.neighbor(this === mover.critter ? mover.id : (ids.get(this) ?? 0), way);
  }
}

export const globals = { Attack, Color, Critter, Direction };
export { Critter as Base };
