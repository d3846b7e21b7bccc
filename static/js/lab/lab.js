// The Lab is the host's dialog for sweeps and tournaments.

import { request } from "../core/api.js";
import { freeName } from "../core/names.js";
import { throttled } from "../core/throttle.js";
import { byId, make, press } from "../ui/dom.js";
import { showError, toast } from "../ui/messages.js";
import { unlessBusy } from "../ui/presses.js";
import { SweepForm } from "./form.js";
import { isUnderWay, JobView, titleOf } from "./job.js";

/** @import { Job, Summary } from "../core/types.js" */
/** @import { World } from "../core/world.js" */
/** @import { Switcher } from "../worlds/switcher.js" */

const NEWS_MS = 250;
/** Scripts start jobs too. */
const LIST_MS = 2000;

/**
 * Connects the Lab, which starts jobs, lists them and follows one. It polls while it is open, since the socket says
 * nothing of jobs.
 * @param {World} world
 * @param {Switcher} switcher
 * @returns {(order: object) => Promise<void>} Starts a job, and opens the Lab on it.
 */
export function setUpLab(world, switcher) {
  const dialog = byId("lab", HTMLDialogElement);
  let [chosen, listed] = [0, ""];
  const refresh = throttled(() => fetchJobs().catch(() => {}), NEWS_MS);
  const form = new SweepForm(world, start);
  const view = new JobView(unlessBusy(openRun), refresh, () => form.suggestion?.measure);

  async function fetchJobs() {
    if (!dialog.open) return;
    /** @type {Job[]} */
    const jobs = await request("GET", "api/jobs");
    const job = jobs.find(({ id }) => id === chosen) ?? jobs.findLast((job) => job.world === world.name);
    list(jobs, job);
    if (!view.shows(job)) view.show(job && (await request("GET", `api/jobs/${job.id}`)));
    if (jobs.some(isUnderWay)) void refresh();
  }

  /**
   * @param {Job[]} jobs
   * @param {Job} [shown]
   */
  function list(jobs, shown) {
    const news = JSON.stringify([shown?.id, jobs.map(({ id, status }) => [id, status])]);
    if (news === listed) return;
    listed = news;
    const row = (/** @type {Job} */ job) => {
      const parts = [make("span", {}, titleOf(job)), make("small", {}, job.status)];
      const button = make("button", { className: "quiet", onclick: () => choose(job) }, ...parts);
      press(button, job === shown);
      return make("li", {}, button);
    };
    byId("jobs", HTMLElement).replaceChildren(...jobs.map(row).reverse());
  }

  /** @param {Job} job */
  function choose(job) {
    chosen = job.id;
    void refresh();
  }

  /** @param {object} order */
  async function start(order) {
    choose(await request("POST", "api/jobs", { world: world.name, ...order }));
  }

  /**
   * @param {Job} job
   * @param {number} run
   */
  async function openRun(job, run) {
    await switcher.refresh();
    const word = job.kind === "sweep" ? "run" : "game";
    const name = freeName(`${job.kind}-${job.id}-${word}-${run}`, switcher.names);
    /** @type {Summary} */
    const { notes } = await request("POST", `api/jobs/${job.id}/open`, { run, name, running: true });
    chosen = job.id;
    dialog.close();
    await switcher.go(name);
    toast([`This is ${word} ${run}, from its start. Lab takes you back.`, ...notes].join(" "));
  }

  async function open() {
    await form.fill();
    dialog.showModal();
    void refresh();
  }

  byId("open-lab", HTMLButtonElement).onclick = unlessBusy(() => open().catch(showError));
  const hold = (/** @type {object} */ order) => start(order).then(open);
  byId("hold-tournament", HTMLButtonElement).onclick = unlessBusy(() => hold({ kind: "tournament" }).catch(showError));
  setInterval(refresh, LIST_MS);
  return hold;
}
