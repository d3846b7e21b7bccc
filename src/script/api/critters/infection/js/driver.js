// The functions that the script process calls in Infection. Whatever a script throws is passed up to it.

import { ACTIONS, CritterInfo } from "./api.js";
import { places } from "./common.js";
import { caught } from "./runtime.js";
import { among, critters, failure, GET_COLOR, TO_STRING, wrongAnswer } from "./species.js";

export * from "./runtime.js";
export { abandon, begin, create, fields, forget, restore, save, throwAt } from "./species.js";

const actionOf = among(places(ACTIONS));

/** The calls, in the order of `METHODS` in `../mod.rs`. @type {import("./species.js").Call[]} */
const CALLS = [
  ["getMove", (answer) => (answer === null ? ACTIONS.length : actionOf(answer)), "an Action, such as Action.HOP"],
  TO_STRING,
  GET_COLOR,
];

/**
 * Calls a critter's method. Undefined stands for the default answer. The last four arguments come only with a move.
 * `void 0` is quicker than `undefined`, which QuickJS looks up among the globals.
 * @param {number} call @param {number} id
 * @param {number} sides @param {number} facing @param {number} moveScore @param {number} infectCount
 */
export function ask(call, id, sides, facing, moveScore, infectCount) {
  const critter = critters[id];
  if (!critter) return undefined;
  const entry = CALLS[call];
  let answer;
  try {
    answer = call === 0 ? critter.getMove(new CritterInfo(sides, facing, moveScore, infectCount)) : critter[entry[0]]();
  } catch (error) {
    throw failure(critter, entry, error);
  }
  if (caught.fatal !== void 0) throw caught.fatal;
  const read = entry[1]?.(answer);
  if (read === void 0) throw wrongAnswer(critter, entry, answer);
  return read;
}
