// This file shows one job in the Lab. A job is a sweep or a tournament on the server.

import { request, send } from "../core/api.js";
import { throttled } from "../core/throttle.js";
import { byId, copy, formatCount, make, press, setText, syncChildren } from "../ui/dom.js";
import { ask, messageOf } from "../ui/messages.js";
import { download } from "../worlds/download.js";
import { drawMeans, isScattered, nameOf } from "./means.js";
import { standingsTable } from "./standings.js";

/** @import { Means, Standings } from "../core/server-types.js" */
/** @import { Job } from "../core/types.js" */

/** Runs or games that get a button. */
const MOST_LISTED = 200;

/**
 * Tells whether a job is still waiting or running.
 * @param {Job} job
 */
export const isUnderWay = ({ status }) => status === "queued" || status === "running";
/**
 * Gives a job's title, as in "Sweep 3 · pasture".
 * @param {Job} job
 */
export const titleOf = ({ id, kind, world }) =>
  `${kind === "sweep" ? "Sweep" : "Tournament"} ${id}${world ? ` · ${world}` : ""}`;

/** A JobView shows a job's progress, its result so far, and its runs. Each run is a button that opens it as a world. */
export class JobView {
  /** @type {Job | undefined} */
  #job;
  /** The combination whose runs are listed. */
  #point = -1;
  /** The parameter that was picked for the plot, or -1 for the one that matters most. */
  #axis = -1;
  #measure = byId("measure", HTMLSelectElement);
  #openRun;
  #suggestedMeasure;
  #listRuns = throttled(() => this.#fetchRuns().catch(showJobError), 0);

  /**
   * @param {(job: Job, run: number) => Promise<void>} openRun
   * @param {() => Promise<void>} refresh
   * @param {() => string | null | undefined} suggestedMeasure
   */
  constructor(openRun, refresh, suggestedMeasure) {
    this.#suggestedMeasure = suggestedMeasure;
    this.#openRun = openRun;
    const projected = byId("is-projected", HTMLInputElement);
    /** @type {Record<string, (url: string, job: Job) => Promise<unknown>>} */
    const actions = {
      "save-results": async (url, { kind, id }) => download(await send("GET", `${url}/results`), `${kind}-${id}.csv`),
      "save-inputs": async (url) => download(await send("GET", `${url}/inputs.zip`), "inputs.zip"),
      "save-study": async (url, { id }) => download(await send("GET", `${url}/study.json`), `sweep-${id}.study.json`),
      "save-figure": (url, { id }) => this.#saveFigure(url, `sweep-${id}`, false),
      "save-series": (url, { id }) => this.#saveFigure(url, `sweep-${id}-over-time`, true),
      "resume-job": (url, { status, seeds }) =>
        request("POST", `${url}/resume`, status === "done" ? { seeds: 2 * seeds } : {}).finally(refresh),
      "copy-command": () => copy(byId("job-command", HTMLInputElement)),
      "is-projected": (url) => request("PATCH", url, { shown: projected.checked }).finally(refresh),
      "end-job": (url, job) => end(url, job).finally(refresh),
    };
    for (const [id, act] of Object.entries(actions)) {
      byId(id, HTMLElement).onclick = () =>
        void (this.#job && act(`api/jobs/${this.#job.id}`, this.#job).catch(showJobError));
    }
    this.#measure.onchange = () => this.show(this.#job);
  }

  /**
   * Tells whether this job is shown already, with the same progress.
   * @param {Job} [job]
   */
  shows(job) {
    return JSON.stringify({ ...job, result: 0 }) === JSON.stringify({ ...this.#job, result: 0 });
  }

  /** @param {Job} [job] */
  show(job) {
    if (job?.id !== this.#job?.id) {
      this.#point = this.#axis = -1;
      for (const id of ["measure", "runs", "influences", "job-result"]) byId(id, HTMLElement).replaceChildren();
      setText(byId("runs-title", HTMLElement), "");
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
      // With a condition or a measure over time, the first featured one is what the user has asked about.
      const isAsked = means.measures.some((name) => name === "lasted" || name.includes("("));
      const suggested = isAsked ? -1 : means.measures.indexOf(this.#suggestedMeasure() ?? "");
      this.#measure.selectedIndex = suggested < 0 ? means.featured[0] : suggested;
      setText(byId("runs-title", HTMLElement), "Click a point to see its runs.");
    }
    const measure = this.#measure.selectedIndex;
    const axis = this.#axis < 0 ? (means.influences[measure]?.[0]?.axis ?? 0) : this.#axis;
    this.#showInfluences(means, measure, axis);
    drawMeans(byId("job-result", HTMLElement), means, { measure, axis, point: this.#point }, (point) => {
      this.#point = point;
      this.show(this.#job);
    });
    void this.#listRuns();
  }

  /**
   * Ranks the parameters, if the plot can show only one. Each is a button that puts it along the plot.
   * @param {Means} means
   * @param {number} measure
   * @param {number} shown
   */
  #showInfluences(means, measure, shown) {
    const ranking = isScattered(means) ? (means.influences[measure] ?? []) : [];
    syncChildren(
      byId("influences", HTMLElement),
      ranking,
      (influence) => ({ ...influence, isShown: influence.axis === shown }),
      ({ axis, share }) => {
        const onclick = () => {
          this.#axis = axis;
          this.show(this.#job);
        };
        const title = "The share of the variance that this parameter explains by itself";
        const percent = make("small", { className: "muted" }, `${Math.round(100 * share)}%`);
        const button = make("button", { onclick, title }, means.axes[axis][0], " ", percent);
        press(button, axis === shown);
        return button;
      },
    );
  }

  /**
   * @param {string} url The job's.
   * @param {string} name
   * @param {boolean} time
   */
  async #saveFigure(url, name, time) {
    const format = byId("figure-format", HTMLSelectElement).value;
    const query = new URLSearchParams({ format, measure: this.#measure.value, time: String(time) });
    await download(await send("GET", `${url}/figure?${query}`), `${name}.${format}`);
  }

  async #fetchRuns() {
    const [job, point] = [this.#job, this.#point];
    if (!job?.result || !("axes" in job.result) || point < 0) return;
    const first = point * job.seeds + 1;
    const url = `api/jobs/${job.id}/results?from=${first}&to=${first + Math.min(job.seeds, MOST_LISTED) - 1}`;
    const [names, ...rows] = (await request("GET", url)).trim().split("\n").map(fieldsOf);
    if (job.id !== this.#job?.id || point !== this.#point) return;
    const measure = names.includes(this.#measure.value) ? this.#measure.value : "tick";
    const runOf = (/** @type {string[]} */ row) => ({
      run: Number(row[0]),
      name: `Seed ${row[1]}`,
      outcome: row[names.indexOf(measure)],
    });
    this.#showRuns(job, rows.map(runOf));
    const where = nameOf(job.result, point);
    setText(byId("runs-title", HTMLElement), `${where}: each run's ${measure}. Click one to open it as a world.`);
  }

  /**
   * @param {Job} job
   * @param {Standings} standings
   */
  #showStandings(job, standings) {
    const { games } = standings;
    byId("job-result", HTMLElement).replaceChildren(standingsTable(standings));
    setText(
      byId("runs-title", HTMLElement),
      games.length ? "Each game's winner. Click one to open it as a world." : "",
    );
    const runs = games.map(({ winners }, place) => ({
      run: place + 1,
      name: `${place + 1}`,
      outcome: winners.join(", "),
    }));
    this.#showRuns(job, runs.slice(0, MOST_LISTED));
  }

  /**
   * @param {Job} job
   * @param {{run: number, name: string, outcome: string}[]} runs
   */
  #showRuns(job, runs) {
    syncChildren(
      byId("runs", HTMLElement),
      runs,
      (run) => run,
      ({ run, name, outcome }) => {
        const onclick = () => this.#openRun(job, run).catch(showJobError);
        return make("button", { onclick }, make("small", { className: "muted" }, name), " ", outcome);
      },
    );
  }
}

/** @param {unknown} error */
function showJobError(error) {
  byId("job-error", HTMLElement).textContent = messageOf(error);
}

/**
 * Splits a line of the server's CSV. Quoted fields are not needed here, and come out empty.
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
  setText(byId("resume-job", HTMLElement), status === "done" ? "Twice the seeds" : "Go on");
  setText(byId("job-failure", HTMLElement), job.error ?? "");
  setText(byId("job-error", HTMLElement), "");
  Object.assign(byId("job-progress", HTMLProgressElement), { max: total, value: done });
  byId("job-notes", HTMLElement).replaceChildren(...job.notes.map((note) => make("li", {}, note)));
  byId("job-command", HTMLInputElement).value = job.command;
  byId("save-inputs", HTMLElement).hidden = !job.inputs;
  for (const id of ["measure", "for-a-paper"]) byId(id, HTMLElement).hidden = job.kind !== "sweep";
  byId("resume-job", HTMLElement).hidden = job.kind !== "sweep" || isUnderWay(job);
  byId("save-series", HTMLElement).hidden = !job.every;
  byId("projecting", HTMLElement).hidden = job.kind === "sweep" || !job.world;
  byId("is-projected", HTMLInputElement).checked = job.shown;
}
