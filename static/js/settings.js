// The panel's controls: size, border, and a field for each of the other described parameters.

import { byId, make } from "./dom.js";

/** @import { Heading, Param, Value } from "./types.js" */
/** @import { World } from "./world.js" */

/** @param {World} world */
export function setUpSettings(world) {
  const [width, height, border] = ["width", "height", "border"].map((id) => byId(id, HTMLInputElement));
  /** @type {Map<string, HTMLInputElement>} */
  const fields = new Map();
  let described = "";

  /** @param {Record<string, Value>} params */
  async function set(params) {
    if (await world.change("PATCH", "", { params })) return;
    // A refused value goes back to the true one.
    for (const name of Object.keys(params)) delete fields.get(name)?.dataset.shown;
    if (world.heading) fill(world.heading);
  }

  /** @param {Param[]} params */
  function build(params) {
    fields.clear();
    fields.set("width", width).set("height", height);
    const [live, start] = [byId("live-params", HTMLElement), byId("start-params", HTMLElement)];
    live.replaceChildren();
    start.replaceChildren();
    for (const param of params.filter((param) => param.name !== "border")) {
      const field = fields.get(param.name) ?? fieldFor(param, set);
      Object.assign(field, { min: param.min ?? "", max: param.max ?? "" });
      if (!fields.has(param.name)) (param.at_restart ? start : live).append(labelled(field, param));
      fields.set(param.name, field);
    }
  }

  /** @param {Heading} heading */
  function fill({ params }) {
    border.checked = params.border === "open";
    for (const [name, field] of fields) {
      // Only a value that has changed is written, so that typing is not undone by other news.
      const text = [params[name]].flat().join(", ");
      if (field.dataset.shown !== text) field.value = field.dataset.shown = text;
    }
  }

  world.on("switch", () => fields.forEach((field) => delete field.dataset.shown));
  world.on("heading", (heading) => {
    if (described !== JSON.stringify(heading.description.params)) build(heading.description.params);
    described = JSON.stringify(heading.description.params);
    fill(heading);
  });

  byId("size", HTMLFormElement).onsubmit = (event) => {
    event.preventDefault();
    void set({ width: width.valueAsNumber, height: height.valueAsNumber });
  };
  border.onchange = () => set({ border: border.checked ? "open" : "closed" });
  for (const route of ["randomize", "clear", "restart"]) {
    byId(route, HTMLButtonElement).onclick = () => world.change("POST", route);
  }
  const sheet = byId("sheet", HTMLButtonElement);
  sheet.onclick = () => (sheet.ariaExpanded = String(byId("panel", HTMLElement).classList.toggle("open")));
}

/**
 * @param {Param} param
 * @param {(params: Record<string, Value>) => void} set
 * @returns {HTMLInputElement}
 */
function fieldFor({ name, kind }, set) {
  const isNumber = kind === "whole" || kind === "real";
  const field = make("input", {
    type: isNumber ? "number" : "text",
    step: kind === "real" ? "any" : "1",
    spellcheck: false,
  });
  field.onchange = () => {
    if (kind === "list") set({ [name]: field.value.split(/[\s,]+/).filter(Boolean) });
    else set({ [name]: isNumber && field.value ? field.valueAsNumber : field.value });
  };
  return field;
}

/**
 * @param {HTMLInputElement} field
 * @param {Param} param
 * @returns {HTMLElement}
 */
function labelled(field, { name, help }) {
  return make("label", { className: "setting", title: help }, make("span", {}, name.replaceAll("_", " ")), field);
}
