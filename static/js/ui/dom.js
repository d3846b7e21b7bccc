// These are small helpers for elements, canvases and formatting. Text always goes in as text, never as markup.

/**
 * Finds the element with this id, and throws unless it is of this kind.
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function byId(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`#${id} is not a ${kind.name}`);
  return element;
}

/** @typedef {{role?: string, [name: `aria-${string}`]: string}} AriaAttributes */

/**
 * Makes an HTML element with these properties and children. `role` and `aria-…` are set as attributes, since Firefox 115
 * has no properties for them.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<Omit<HTMLElementTagNameMap[Tag], keyof ARIAMixin>> & AriaAttributes} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name === "role" || name.startsWith("aria-")) element.setAttribute(name, String(value));
    else Object.assign(element, { [name]: value });
  }
  element.append(...children);
  return element;
}

/**
 * Makes an SVG element with these attributes and children.
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 * @returns {SVGElementTagNameMap[Tag]}
 */
export function makeSvg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * Makes an element that shows one of the drawings in icons.svg.
 * @param {string} name
 * @returns {SVGSVGElement}
 */
export function icon(name) {
  return makeSvg("svg", {}, makeSvg("use", { href: `icons.svg#${name}` }));
}

/**
 * Gives a list one child for each item. A child whose key is still wanted stays, so that news takes away no focus and no click.
 * @template Item
 * @param {HTMLElement} list
 * @param {Item[]} items
 * @param {(item: Item) => unknown} keyOf All that `childOf` builds into a child.
 * @param {(item: Item) => HTMLElement} childOf
 */
export function syncChildren(list, items, keyOf, childOf) {
  const before = new Map([...list.children].map((child) => [child.getAttribute("data-key"), child]));
  const children = items.map((item) => {
    const key = JSON.stringify(keyOf(item));
    const child = before.get(key) ?? childOf(item);
    child.setAttribute("data-key", key);
    before.delete(key);
    return child;
  });
  for (const child of before.values()) child.remove();
  children.forEach((child, place) => {
    const there = list.children[place] ?? null;
    if (there !== child) list.insertBefore(child, there);
  });
}

/** @typedef {{label: string, pick: () => void}} Choice */

/**
 * Fills a select that works as a menu. Its first option is its title, and an empty menu is hidden.
 * @param {string} id
 * @param {Choice[]} choices
 */
export function fillMenu(id, choices) {
  const menu = byId(id, HTMLSelectElement);
  menu.replaceChildren(menu.options[0], ...choices.map(({ label }) => make("option", {}, label)));
  menu.hidden = !choices.length;
  menu.onchange = () => {
    const choice = choices[menu.selectedIndex - 1];
    menu.selectedIndex = 0;
    choice?.pick();
  };
}

/**
 * Sets an element's text, unless it has that text already. This saves a layout on most frames.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Tells whether an element takes part in the layout: neither it nor an ancestor has `display: none`.
 * @param {Element} element
 * @returns {boolean}
 */
export function isDisplayed(element) {
  return element.getClientRects().length > 0;
}

/**
 * Gives a canvas's 2D context, and throws if there is none.
 * @param {HTMLCanvasElement} canvas
 * @param {CanvasRenderingContext2DSettings} [settings] Only the first call's count.
 * @returns {CanvasRenderingContext2D}
 */
export function contextOf(canvas, settings) {
  const context = canvas.getContext("2d", settings);
  if (!context) throw new Error("This browser cannot draw on a canvas.");
  return context;
}

/**
 * Waits for a time.
 * @param {number} milliseconds
 * @returns {Promise<void>}
 */
export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Writes a number with separators, as in "12,345". */
export const formatCount = new Intl.NumberFormat("en").format;
const formatCompact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }).format;

/**
 * Writes a number with three digits at most, as in "12.3K". Past the trillions it is written as in "1.2e15".
 * @param {number} number
 * @returns {string}
 */
export function formatShort(number) {
  return Math.abs(number) < 1e15 ? formatCompact(number) : number.toExponential(1).replace(/(\.0)?e\+/, "e");
}

/**
 * Writes a number in full while it has few digits, and else with three.
 * @param {number} number
 * @returns {string}
 */
export function formatRounded(number) {
  return Math.abs(number) < 1e9 ? formatCount(number) : formatShort(number);
}

/**
 * Writes a count with its noun, as in "1 line" and "2 lines".
 * @param {number} count
 * @param {string} noun
 * @returns {string}
 */
export function counted(count, noun) {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * Writes a time of day, with its date unless that is today.
 * @param {number} milliseconds Since 1970.
 * @returns {string}
 */
export function formatTime(milliseconds) {
  const time = new Date(milliseconds);
  const isToday = time.toDateString() === new Date().toDateString();
  return time.toLocaleString([], isToday ? { timeStyle: "medium" } : { dateStyle: "medium", timeStyle: "short" });
}

/**
 * Clears a canvas, and gives it as many pixels as it takes on the screen. The context that it returns counts in CSS
 * pixels.
 * @param {HTMLCanvasElement} canvas
 * @returns {CanvasRenderingContext2D}
 */
export function clearedContext(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
  // Setting a size, even the same one, clears the canvas and resets its context.
  Object.assign(canvas, { width, height });
  const context = contextOf(canvas);
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

/**
 * Shows a toggle button as pressed or not.
 * @param {Element} button
 * @param {boolean} isPressed
 */
export function press(button, isPressed) {
  button.setAttribute("aria-pressed", String(isPressed));
}

/**
 * Flips a toggle button at once, before the server has answered.
 * @param {Element} button
 * @returns {boolean} Whether it is pressed now.
 */
export function toggle(button) {
  const isPressed = button.getAttribute("aria-pressed") !== "true";
  press(button, isPressed);
  return isPressed;
}

/**
 * Copies a field's text, and tells whether that worked. Over plain HTTP there is no clipboard, so it falls back on
 * copying the selection.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @returns {Promise<boolean>}
 */
export async function copy(field) {
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    return true;
  } catch {
    return document.execCommand("copy");
  }
}
