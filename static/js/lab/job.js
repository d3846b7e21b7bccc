// One job in the Lab: its progress, its result so far, and its runs.

import { request, send } from "../api.js";
import { byId, copy, formatCount, make, setText } from "../dom.js";
import { download } from "../files.js";
import { ask, messageOf } from "../messages.js";
import { drawMeans, nameOf } from "./means.js";
import { standingsTable } from "./standings.js";

/** @import { Job, Means, Standings } from "../types.js" */

/** Runs or games that get a button. */
const MOST_LISTED = 200;

/** @param {Job} job */
export const isUnderWay = ({ status }) => status === "queued" || status === "running";
/** @param {Job} job */
export const titleOf = ({ id, kind, world }) =>
  `${kind === "sweep" ? "Sweep" : "Tournament"} ${id}${world ? ` · ${world}` : ""}`;

export class JobView {
  /** @type {Job | undefined} */
  #job;
  /** The combination whose runs are listed. */
  #point = -1;
  #measure = byId("measure", HTMLSelectElement);
  #openRun;

  /**
   * @param {(job: Job, run: number) => Promise<void>} openRun
   * @param {() => Promise<void>} refresh
   */
  constructor(openRun, refresh) {
    this.#openRun = openRun;
    const projected = byId("is-projected", HTMLInputElement);
    /** @type {Record<string, (url: string, job: Job) => Promise<unknown>>} */
    const actions = {
      "save-results": async (url, { kind, id }) => download(await send("GET", `${url}/results`), `${kind}-${id}.csv`),
      "save-inputs": async (url) => download(await send("GET", `${url}/inputs.zip`), "inputs.zip"),
      "copy-command": () => copy(byId("job-command", HTMLInputElement)),
      "is-projected": (url) => request("PATCH", url, { shown: projected.checked }).finally(refresh),
      "end-job": (url, job) => end(url, job).finally(refresh),
    };
    for (const [id, act] of Object.entries(actions)) {
      byId(id, HTMLElement).onclick = () => void (this.#job && act(`api/jobs/${this.#job.id}`, this.#job).catch(tell));
    }
    this.#measure.onchange = () => {
      this.show(this.#job);
      void this.#listRuns();
    };
  }

  /**
   * Whether there is nothing new in it.
   * @param {Job} [job]
   */
  shows(job) {
    return JSON.stringify({ ...job, result: 0 }) === JSON.stringify({ ...this.#job, result: 0 });
  }

  /** @param {Job} [job] */
  show(job) {
    if (job?.id !== this.#job?.id) {
      this.#point = -1;
      for (const id of ["measure", "runs", "job-result"]) byId(id, HTMLElement).replaceChildren();
      for (const id of ["runs-title", "job-error"]) byId(id, HTMLElement).textContent = "";
    }
    this.#job = job;
    [byId("job", HTMLElement).hidden, byId("no-job", HTMLElement).hidden] = [!job, Boolean(job)];
    if (!job) return;
    showFacts(job);
    if (job.result && "ranking" in job.result) this.#showStandings(job, job.result);
    else if (job.result) this.#showMeans(job.result);
  }

  /** @param {Means} means */
  #showMeans(means) {
    if (!this.#measure.length) {
      this.#measure.append(...means.measures.map((name) => make("option", {}, name)));
      this.#measure.selectedIndex = means.featured[0];
      setText(byId("runs-title", HTMLElement), "Click a point to see its runs.");
    }
    drawMeans(byId("job-result", HTMLElement), means, this.#measure.selectedIndex, this.#point, (point) => {
      this.#point = point;
      this.show(this.#job);
      void this.#listRuns();
    });
  }

  async #listRuns() {
    const [job, point] = [this.#job, this.#point];
    if (!job?.result || !("axes" in job.result) || point < 0) return;
    const first = point * job.seeds + 1;
    const url = `api/jobs/${job.id}/results?from=${first}&to=${first + Math.min(job.seeds, MOST_LISTED) - 1}`;
    const [names, ...rows] = (await request("GET", url).catch(tell))?.trim().split("\n").map(fieldsOf) ?? [];
    if (!names || job.id !== this.#job?.id || point !== this.#point) return;
    const measure = names.includes(this.#measure.value) ? this.#measure.value : "tick";
    const buttons = rows.map((/** @type {string[]} */ row) =>
      this.#runButton(job, Number(row[0]), `Seed ${row[1]}`, row[names.indexOf(measure)]),
    );
    byId("runs", HTMLElement).replaceChildren(...buttons);
    const where = nameOf(job.result, point);
    setText(byId("runs-title", HTMLElement), `${where}: each run's last ${measure}. Click one to open it as a world.`);
  }

  /**
   * @param {Job} job
   * @param {Standings} standings
   */
  #showStandings(job, { ranking, games }) {
    byId("job-result", HTMLElement).replaceChildren(standingsTable(ranking));
    setText(
      byId("runs-title", HTMLElement),
      games.length ? "Each game's winner. Click one to open it as a world." : "",
    );
    const listed = games.slice(0, MOST_LISTED);
    const buttons = listed.map(({ winners }, place) =>
      this.#runButton(job, place + 1, `${place + 1}`, winners.join(", ")),
    );
    // Those that are there stay, so that a click is not lost while games come in.
    const runs = byId("runs", HTMLElement);
    const same = buttons.findIndex((button, place) => !button.isEqualNode(runs.children[place]));
    while (same >= 0 && runs.children[same]) runs.children[same].remove();
    if (same >= 0) runs.append(...buttons.slice(same));
  }

  /**
   * @param {Job} job
   * @param {number} run
   * @param {string} name
   * @param {string} outcome
   */
  #runButton(job, run, name, outcome) {
    const onclick = () => this.#openRun(job, run).catch(tell);
    return make("button", { onclick }, make("small", { className: "muted" }, name), " ", outcome);
  }
}

/** @param {unknown} error */
function tell(error) {
  byId("job-error", HTMLElement).textContent = messageOf(error);
}

/**
 * Of a line of our own CSV, whose quoted fields are not needed here.
 * @param {string} line
 */
function fieldsOf(line) {
  return line.replace(/"[^"]*"/g, "").split(",");
}

/**
 * @param {string} url
 * @param {Job} job
 */
async function end(url, job) {
  // It may have ended meanwhile, and then a plain DELETE would delete it.
  if (isUnderWay(job)) await request("DELETE", url, { keep: true });
  else if (await ask(`Delete ${titleOf(job)}?`, "Its results go with it.", ["Delete"])) await request("DELETE", url);
}

/** @param {Job} job */
function showFacts(job) {
  const { done, total, status, seconds_left } = job;
  const count = `${formatCount(done)} of ${formatCount(total)} ${job.kind === "sweep" ? "runs" : "games"}`;
  const left = seconds_left && (seconds_left < 120 ? `${seconds_left} s` : `${Math.round(seconds_left / 60)} min`);
  setText(byId("job-title", HTMLElement), titleOf(job));
  setText(byId("job-state", HTMLElement), `${count} · ${left ? `${left} left` : status}`);
  setText(byId("end-job", HTMLElement), isUnderWay(job) ? "Cancel" : "Delete");
  if (job.error) tell(job.error);
  Object.assign(byId("job-progress", HTMLProgressElement), { max: total, value: done });
  byId("job-notes", HTMLElement).replaceChildren(...job.notes.map((note) => make("li", {}, note)));
  byId("job-command", HTMLInputElement).value = job.command;
  byId("save-inputs", HTMLElement).hidden = !job.inputs;
  byId("measure", HTMLElement).hidden = job.kind !== "sweep";
  byId("projecting", HTMLElement).hidden = job.kind === "sweep" || !job.world;
  byId("is-projected", HTMLInputElement).checked = job.shown;
}
