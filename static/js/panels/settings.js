// The Rules tab sets the world's size, its border and its other parameters.

import { byId } from "../ui/dom.js";
import { unlessBusy } from "../ui/presses.js";
import { bindSwitch } from "../ui/switches.js";
import { Field } from "./fields.js";

/** @import { Heading, Param } from "../core/types.js" */
/** @import { World } from "../core/world.js" */

/**
 * Builds the Rules tab from the world's description, and keeps its values up to date.
 * @param {World} world
 */
export function setUpSettings(world) {
  const [width, height, border, endless] = ["width", "height", "border", "endless"].map((id) =>
    byId(id, HTMLInputElement),
  );
  const error = byId("world-error", HTMLElement);
  /** @type {Field[]} */
  let fields = [];
  let [described, size] = ["", ""];
  /** Whether the user is in the middle of typing a size, which no news must replace. */
  let isTyping = false;

  const showError = (/** @type {string} */ why) => (error.textContent = why);

  /** @param {Param[]} params */
  function build(params) {
    const [live, start] = [byId("live-params", HTMLElement), byId("start-params", HTMLElement)];
    live.replaceChildren();
    start.replaceChildren();
    fields = [];
    const borders = params.find(({ name }) => name === "border")?.options;
    byId("endless-setting", HTMLElement).hidden = !borders?.includes("endless");
    for (const param of params.filter(({ name }) => !["width", "height", "border"].includes(name))) {
      const field = new Field(
        param,
        (value, showError) => world.setParams({ [param.name]: value }, showError),
        () => world.heading,
      );
      (param.at_restart ? start : live).append(field.element);
      fields.push(field);
    }
    byId("at-restart", HTMLElement).hidden = !start.children.length;
  }

  /** @param {Heading} heading */
  function fill(heading) {
    const { params, description } = heading;
    const wanted = JSON.stringify([description.params, description.defaults]);
    if (described !== wanted) build(description.params);
    if (!isTyping && size !== `${params.width} ${params.height}`)
      [width.valueAsNumber, height.valueAsNumber, error.textContent] = [params.width, params.height, ""];
    [described, size] = [wanted, `${params.width} ${params.height}`];
    [border.checked, endless.checked] = [params.border === "open", world.isEndless];
    for (const field of fields) field.show(heading);
  }

  world.on("switch", () => (described = size = error.textContent = ""));
  world.on("heading", fill);
  const form = byId("size", HTMLFormElement);
  form.oninput = () => (isTyping = true);
  form.addEventListener("focusout", ({ relatedTarget }) => {
    isTyping &&= relatedTarget instanceof Node && form.contains(relatedTarget);
  });
  form.onsubmit = (event) => {
    event.preventDefault();
    [isTyping, error.textContent] = [false, ""];
    void world.setParams({ width: Number(width.value), height: Number(height.value) }, showError);
  };
  for (const toggle of [border, endless]) {
    toggle.onchange = async () => {
      const wanted = toggle.checked;
      if (!(await world.setParams({ border: wanted ? toggle.value : "closed" }))) toggle.checked = !wanted;
    };
  }
  bindSwitch(world, "auto-restart", "auto_restart");
  for (const route of ["randomize", "clear", "restart"]) {
    byId(route, HTMLButtonElement).onclick = unlessBusy(() => world.change("POST", route));
  }
}
