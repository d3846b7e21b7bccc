// The functions that the script process calls to run a model. Whatever a script throws is passed up to it.

import { Agent, layers, Model, params, phase, setModel } from "./api.js";
import { fillFrom, groupsOf } from "./columns.js";
import { declarationOf, fieldsOfSpecies } from "./declare.js";
import { host } from "./host.js";
import { Memory } from "./memory.js";
import { register } from "./realm.js";
import { caught, mistake, variables } from "./runtime.js";
import { fieldsInWords, show } from "./show.js";

export * from "./runtime.js";

/** The keys under which an agent keeps its id and its last cell, once it is dead and the board has forgotten it. */
const KEEPSAKES = [Symbol("id"), Symbol("cell")];
KEEPSAKES.forEach((symbol) => register(symbol, `the ${symbol.description} of the dead`));
register(params, "the parameters");
register(layers, "the layers");

/** @type {any} */
let Kind;
/** @type {any} */
let model;
/** @type {any[]} */
let species;
/** @type {Memory} */
let memory;

/** @param {any} value */
const isModel = (value) => typeof value === "function" && value.prototype instanceof Model;

/** Finds the model's class once the top level has run, and returns its name. @param {unknown} exported */
export function begin(exported) {
  Kind = exported ?? variables.map(([, read]) => read()).findLast(isModel);
  if (!isModel(Kind)) {
    const what = exported === undefined ? "There is no class" : "The default export is not a class";
    throw mistake(`${what} that extends Model. Write one as class Pond extends Model { … }`);
  }
  memory = new Memory([...variables, ["The class", () => Kind, () => {}]]);
  phase.hasBegun = true;
  return String(Kind.name);
}

export const declaration = () => declarationOf(Kind);
export const declaredFields = () => fieldsOfSpecies(species, model);

/** Connects the class's species and layers to the board's. @param {string[]} layerNames */
export function connect(layerNames) {
  species = [...(Kind.species ?? [])];
  host.connect(
    species.map((kind) => kind.prototype),
    ...KEEPSAKES,
  );
  layerNames.forEach((name, place) => {
    const value = Object.freeze(host.layer(place));
    register(value, `the layer ${name}`);
    Object.defineProperty(layers, name, { value, enumerable: true });
  });
  Object.freeze(layers);
}

/** @param {string} json */
export function setParams(json) {
  for (const [name, value] of Object.entries(JSON.parse(json))) {
    Object.defineProperty(params, name, { value, enumerable: true, configurable: true });
  }
  Object.preventExtensions(params);
}

export function create() {
  phase.isMakingModel = true;
  model = new Kind();
}

/** Calls one of the model's methods. @param {"setup" | "step" | "stats"} method */
export function ask(method) {
  if (typeof model[method] !== "function")
    throw mistake(`The field ${method} hides the method ${method}(). Rename the field.`);
  const answer = model[method]();
  if (caught.fatal !== undefined) throw caught.fatal;
  return answer;
}

/** Makes an agent for a brush or a file. @param {number} kind @param {number} id @param {number} x @param {number} y @param {string} json */
export function arrive(kind, id, x, y, json) {
  host.arrive(Object.assign(new species[kind](), JSON.parse(json)), id, x, y);
}

/** Sets some of an agent's fields, for an edit. @param {number} slot @param {string} json */
export function change(slot, json) {
  Object.assign(host.agentsIn([slot])[0], JSON.parse(json));
}

/** Ends a tick or an edit, and returns the model's own stats with their names. @returns {[string, number][]} */
export function review() {
  host.bury();
  const choosers = species.filter((kind) => kind.prototype.getColor !== undefined);
  const [method, given] = (choosers.length && host.askColors(choosers.map((kind) => kind.prototype))) || [];
  if (method) throw mistake(`getColor() must return a color, such as "#ff8800" or "teal", not ${given}.`, method);
  host.beginStats();
  const stats = ask("stats");
  const wrong = (/** @type {string} */ what) =>
    mistake(`stats() must return an object of numbers, but ${what}.`, model.stats);
  if (typeof stats !== "object" || stats === null || Array.isArray(stats)) throw wrong(`gave ${show(stats, 1)}`);
  const entries = Object.entries(stats);
  for (const [name, value] of entries) if (typeof value !== "number") throw wrong(`${name} is ${show(value, 1)}`);
  return entries;
}

/** Throws at the line of `stats()`. @param {string} message */
export function refuseStats(message) {
  throw mistake(message, model.stats);
}

/** Saves all that the model and these agents remember. @param {number[]} slots */
export function save(slots) {
  const agents = host.agentsIn(slots);
  /** @type {Map<unknown, number> | undefined} Most models have no agent that knows another, and need none. */
  let places;
  const placeOf = (/** @type {unknown} */ value) =>
    value instanceof Agent
      ? (places ??= new Map(
          agents.map((/** @type {Agent} */ agent, /** @type {number} */ place) => [agent, place]),
        )).get(value)
      : undefined;
  return memory.save([model, groupsOf(agents)], placeOf);
}

/** @param {string} text */
export function restore(text) {
  const agents = host.restoreAgents();
  const [restored, groups] = memory.restore(text, agents);
  fillFrom(groups, agents);
  setModel((model = restored));
}

/** Returns an agent's fields, for people to read, as JSON. @param {number} slot */
export const fields = (slot) => fieldsInWords(host.agentsIn([slot])[0]);

/** Returns these agents' values of these fields as JSON, with null for what no column can hold. @param {number[]} slots @param {string[]} names */
export function attributes(slots, names) {
  const plain = (/** @type {unknown} */ value) =>
    typeof value === "string"
      ? value.toWellFormed()
      : typeof value === "number" || typeof value === "boolean"
        ? value
        : null;
  const valuesOf = (/** @type {object} */ agent) =>
    names.map((name) => plain(Reflect.getOwnPropertyDescriptor(agent, name)?.value));
  return JSON.stringify(host.agentsIn(slots).map(valuesOf));
}

export const release = () => host.release();
