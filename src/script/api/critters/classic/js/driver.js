// The functions that the script process calls in the classic game. Whatever a script throws is passed up to it.

import { ATTACKS, DIRECTION_PLACES, mover } from "./api.js";
import { places } from "./common.js";
import { caught } from "./runtime.js";
import { among, create as construct, critters, failure, GET_COLOR, TO_STRING, wrongAnswer } from "./species.js";

export * from "./runtime.js";
export { abandon, begin, fields, forget, restore, save, throwAt } from "./species.js";

/** The calls, in the order of `METHODS` in `../mod.rs`. @type {import("./species.js").Call[]} */
const CALLS = [
  ["getMove", among(DIRECTION_PLACES), "a Direction, such as Direction.NORTH"],
  ["eat", (answer) => (typeof answer === "boolean" ? answer : undefined), "true or false"],
  ["fight", among(places(ATTACKS)), "an Attack, such as Attack.ROAR"],
  TO_STRING,
  GET_COLOR,
  ["win"],
  ["lose"],
  ["sleep"],
  ["wakeup"],
  ["mate"],
  ["mateEnd"],
  ["reset"],
];

/** @param {number} id @param {unknown} argument */
export function create(id, argument) {
  mover.critter = NaN;
  construct(id, argument);
}

/**
 * Calls a critter's method. Undefined stands for the default answer. The last four arguments come only with a move.
 * `void 0` and `0 / 0` are quicker than `undefined` and `NaN`, which QuickJS looks up among the globals.
 * @param {number} call @param {number} id @param {string | undefined} opponent
 * @param {number} x @param {number} y @param {number} width @param {number} height
 */
export function ask(call, id, opponent, x, y, width, height) {
  const critter = critters[id];
  if (!critter) return undefined;
  mover.critter = width ? critter : 0 / 0;
  if (width) {
    mover.id = id;
    mover.x = x;
    mover.y = y;
    mover.width = width;
    mover.height = height;
  }
  const entry = CALLS[call];
  let answer;
  try {
    answer = critter[entry[0]](opponent);
  } catch (error) {
    throw failure(critter, entry, error);
  }
  if (caught.fatal !== void 0) throw caught.fatal;
  const read = entry[1]?.(answer);
  if (read !== void 0 || !entry[1]) return read;
  throw wrongAnswer(critter, entry, answer);
}
