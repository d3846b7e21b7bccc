// The playback controls are in the bar under the board.

import { byId, formatCount, formatShort, icon, make, setText } from "../ui/dom.js";

/** @import { World } from "../core/world.js" */
/** @import { Stepper } from "./stepper.js" */

/** @type {(number | "max")[]} */
const SPEEDS = [0.5, 1, 2, 5, 10, 20, 30, 60, 120, 250, 1000, "max"];
const FASTEST_PRACTICE = 60;
const LEAPS = Array.from({ length: 41 }, (_, power) => 2 ** power);

/**
 * Connects the play button, the speed slider and the leap, and shows the tick and the number of viewers.
 * @param {World} world
 * @param {Stepper} stepper
 */
export function setUpPlayback(world, stepper) {
  const play = byId("play", HTMLButtonElement);
  const speed = byId("speed", HTMLInputElement);
  const leaps = byId("leap", HTMLSelectElement);
  let isDragging = false;
  const isMoving = () => world.heading?.running || stepper.isBusy;

  function showPlay() {
    const label = isMoving() ? "Pause" : "Play";
    if (play.getAttribute("aria-label") !== label) play.replaceChildren(icon(label.toLowerCase()));
    play.setAttribute("aria-label", label);
  }

  function showSpeed() {
    const fps = isDragging ? SPEEDS[speed.valueAsNumber] : (world.heading?.fps ?? 0);
    const leap = world.heading?.leap ?? 1;
    const reached = isDragging ? null : world.status?.reached_fps;
    // The rate that was reached is news only where it is not the one that was asked for.
    const fallsShort = reached && (fps === "max" || reached < 0.85 * fps);
    const asked = fps === "max" ? "max" : `${fps}/s`;
    speed.setAttribute(
      "aria-valuetext",
      fps === "max" ? "As fast as possible" : `${fps} ${leap > 1 ? "leaps" : "ticks"} a second`,
    );
    const rate = fallsShort ? `${asked} (${formatShort(reached)}/s)` : asked;
    // Guests have no play button and no list of leaps to tell them.
    const forGuests = world.heading?.running ? rate + (leap > 1 ? ` ${formatLeap(leap)}` : "") : "Paused";
    setText(byId("speed-value", HTMLElement), world.isInCharge ? rate : forGuests);
  }

  world.on("heading", ({ fps, leap, owner }) => {
    speed.max = String(SPEEDS.indexOf(owner ? FASTEST_PRACTICE : "max"));
    showPlay();
    leaps.hidden = !world.isEndless && leap === 1;
    if (leaps.value !== String(leap)) leaps.value = String(leap);
    const place = SPEEDS.findIndex((stop) => stop === "max" || (fps !== "max" && stop >= fps));
    if (!isDragging) speed.valueAsNumber = place;
  });
  world.on("frame", ({ tick, last, viewers }) => {
    setText(byId("tick", HTMLElement), formatCount(tick));
    setText(byId("last-tick", HTMLElement), tick < last ? `of ${formatCount(last)}` : "");
    setText(byId("viewers", HTMLElement), formatCount(viewers));
    showSpeed();
  });

  stepper.onChange = showPlay;
  play.onclick = () =>
    isMoving() ? world.command("PATCH", "", { running: false }) : world.change("PATCH", "", { running: true });
  speed.oninput = () => {
    isDragging = true;
    showSpeed();
  };
  speed.onchange = () => {
    isDragging = false;
    void world.command("PATCH", "", { fps: SPEEDS[speed.valueAsNumber] });
  };
  leaps.append(...LEAPS.map((leap) => make("option", { value: String(leap) }, formatLeap(leap))));
  leaps.onchange = async () => {
    if (!(await world.command("PATCH", "", { leap: Number(leaps.value) }))) leaps.value = String(world.heading?.leap);
  };
}

/**
 * Writes a leap as a factor, as in "×64" and "×2²⁰".
 * @param {number} leap
 * @returns {string}
 */
function formatLeap(leap) {
  const raised = [...String(LEAPS.indexOf(leap))].map((digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(digit)]).join("");
  return leap < 1000 ? `×${leap}` : `×2${raised}`;
}
