// What the author of a model sees: Model, Agent and Random. Their methods are native: see `../methods/`.

import { Color } from "./color.js";
import { host } from "./host.js";

/** What the driver is doing. Agents and a model may be made only once the top level has run. */
export const phase = { hasBegun: false, isMakingModel: false };

/**
 * Makes an object in which a name that is missing is an error that names the nearest. Only a miss reaches the proxy.
 * @param {"parameter" | "layer"} what
 * @returns {Record<string, any>}
 */
function namespaceOf(what) {
  const isHarmless = (/** @type {PropertyKey} */ key) => typeof key === "symbol" || key === "toJSON" || key in {};
  const get = (/** @type {any} */ plain, /** @type {string} */ key) =>
    isHarmless(key) ? plain[key] : host.unknown(what, key);
  return Object.create(new Proxy({}, { get }));
}

export const params = namespaceOf("parameter");
export const layers = namespaceOf("layer");

export class Agent {
  constructor() {
    if (!phase.hasBegun) throw new Error("Make agents in setup() or later, and not outside the methods");
  }
  step() {}
}

export class Model {
  constructor() {
    if (!phase.isMakingModel) throw new Error("biotope makes the model itself. An agent has it as this.model");
    phase.isMakingModel = false;
    setModel(this);
  }
  setup() {}
  step() {
    host.model.stepAll();
  }
  stats() {
    return {};
  }
}

/** Gives every agent its model. @param {Model} model */
export function setModel(model) {
  Object.defineProperty(Agent.prototype, "model", { value: model });
}

/**
 * Adds native methods to a class, and fields that can only be read.
 * @param {Function} kind
 * @param {Record<string, Function>} methods
 * @param {Record<string, () => unknown>} getters
 */
function complete({ prototype }, methods, getters) {
  for (const [name, value] of Object.entries(methods)) {
    Object.defineProperty(prototype, name, { value, writable: true, configurable: true });
  }
  for (const [name, get] of Object.entries(getters)) {
    const set = () => {
      throw new TypeError(`'${name}' is read-only`);
    };
    Object.defineProperty(prototype, name, { get, set });
  }
}

complete(Agent, host.agent, host.agentFields);
complete(Model, host.model, host.modelFields);
Object.defineProperty(Agent.prototype, "model", { value: undefined, configurable: true });
Object.defineProperties(Model.prototype, { params: { value: params }, layers: { value: layers } });

const { int, chance } = host.random;

/** @param {string} method @param {any} list */
function checkList(method, list) {
  if (typeof list?.length !== "number") throw new TypeError(`Random.${method}() takes an array`);
}

export const Random = {
  int,
  chance,
  /** @template T @param {T[]} list */
  pick(list) {
    if (list?.length > 0) return list[int(0, list.length - 1)];
    return list?.length === 0 ? undefined : void checkList("pick", list);
  },
  /** @template T @param {T[]} list */
  shuffle(list) {
    checkList("shuffle", list);
    for (let last = list.length - 1; last > 0; last--) {
      const other = int(0, last);
      const item = list[last];
      list[last] = list[other];
      list[other] = item;
    }
    return list;
  },
  /** The method of Box and Muller. */
  normal(mean = 0, sd = 1) {
    return mean + sd * Math.sqrt(-2 * Math.log(1 - Math.random())) * Math.cos(2 * Math.PI * Math.random());
  },
};

export const globals = { Agent, Color, Model, Random };
export { Model as Base };
