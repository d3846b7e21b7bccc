// The Code tab is where a user writes a critter.

import { isProblem, Problem, request, speciesRoute, worldUrl } from "../core/api.js";
import { throttled } from "../core/throttle.js";
import { isShown, onTab, openSheet, showTab } from "../panels/tabs.js";
import { player, role } from "../sharing/access.js";
import { signOut, signUp } from "../sharing/sign-up.js";
import { byId, setText } from "../ui/dom.js";
import { ask, messageOf, showError, toast } from "../ui/messages.js";
import { unlessBusy } from "../ui/presses.js";
import { check, handIn } from "./checks.js";
import { Draft } from "./draft.js";
import { publicClassOf } from "./java-files.js";
import { LANGUAGES } from "./language.js";
import { outcomeInWorld, speciesFor, withTrial } from "./outcome.js";
import { OutputPane } from "./output.js";

/** @import { Species, Summary } from "../core/types.js" */
/** @import { World } from "../core/world.js" */
/** @import { Switcher } from "../worlds/switcher.js" */
/** @import { Occasion } from "./authors.js" */
/** @import { Outcome, Roster } from "./outcome.js" */

const REFRESH_MS = 700;

/**
 * A CodeTab runs the buttons under the editor, and shows what came of them. They try the draft in a practice world,
 * enter it in the shared one, check it against a course's table, or hand it in.
 */
export class CodeTab {
  draft = new Draft();
  #output = new OutputPane(this.draft.editor);
  #world;
  #switcher;
  #isBusy = false;
  /** @type {Roster | undefined} */
  #roster;
  /** @type {(Outcome & {situation: string}) | undefined} A check's or a refusal's, which no world can tell again. */
  #answer;
  /** @type {{source: string, notes: string[]} | undefined} What the latest upload's trial has found. */
  #trial;
  /** How often the roster was asked for, so that an answer which another has overtaken is dropped. */
  #fetches = 0;

  /**
   * @param {World} world
   * @param {Switcher} switcher
   */
  constructor(world, switcher) {
    this.#world = world;
    this.#switcher = switcher;
    const [tryIt, enter] = [byId("try", HTMLButtonElement), byId("enter", HTMLButtonElement)];
    tryIt.onclick = () => this.#attempt("Tried", async (source) => this.#upload(await this.#practiceWorld(), source));
    enter.onclick = () => this.#attempt("Entered", async (source) => this.#upload(await this.#sharedWorld(), source));
    const course = byId("course", HTMLSelectElement);
    byId("check", HTMLButtonElement).onclick = () => this.#attempt("Checked", (source) => check(source, course.value));
    byId("hand-in", HTMLButtonElement).onclick = () => this.#attempt("Handed in", handIn);
    byId("withdraw", HTMLButtonElement).onclick = unlessBusy(() => this.#withdraw().catch(showError));
    byId("sign-in", HTMLButtonElement).onclick = () => this.#whileBusy(() => this.#isSignedIn().catch(showError));
    byId("sign-out", HTMLButtonElement).onclick = () => signOut(() => this.draft.erase(), world.sharedName);
    byId("code-pane", HTMLElement).onkeydown = (event) => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      (event.shiftKey ? tryIt : enter).click();
    };
    this.draft.onChange = () => this.#show();
    this.draft.onReplace = () => (this.#answer = undefined);
    world.on("switch", () => (this.#roster = undefined));
    world.on("heading", ({ description }) => showGame(description.model));
    const refresh = throttled(async () => void (isShown("code") && !this.#isBusy && (await this.#refresh())), 0);
    onTab(refresh);
    setInterval(refresh, REFRESH_MS);
  }

  /**
   * @param {string} source
   * @param {string} title
   * @param {string} [name] The species' name, if it comes with one.
   */
  async open(source, title, name) {
    await this.draft.open(this.#world);
    showTab("code");
    openSheet(true);
    this.draft.replace(source, title, name);
  }

  /** @returns {Promise<File>} The draft. In Java it is named after its public class, as a compiler demands. */
  async asFile() {
    await this.draft.open(this.#world);
    const { text, language } = this.draft.editor;
    const stem = (language === "java" && publicClassOf(text)) || this.draft.name;
    return new File([text], `${stem}.${LANGUAGES[language].extension}`);
  }

  /**
   * @param {Occasion} occasion
   * @param {(source: string) => Promise<Outcome | void>} act It returns what the world will not tell.
   */
  #attempt(occasion, act) {
    return this.#whileBusy(async () => {
      const source = this.draft.editor.text;
      this.draft.addVersion(occasion);
      const attempt = async () => ((await this.#isSignedIn()) ? act(source) : undefined);
      const answer = await attempt().catch((error) => this.#refusal(error, source));
      await this.#refresh();
      this.#answer = answer ? { ...answer, situation: this.#situation } : undefined;
      this.#show();
      byId("outcome", HTMLElement).scrollIntoView({ block: "nearest" });
    });
  }

  /** @param {() => Promise<unknown>} work Nothing else is done meanwhile, and it is dropped if something is. */
  async #whileBusy(work) {
    if (this.#isBusy) return;
    this.#setBusy(true);
    await work().finally(() => this.#setBusy(false));
  }

  /** @param {boolean} isBusy The buttons show it, but are not disabled, which would cost them the focus. */
  #setBusy(isBusy) {
    this.#isBusy = isBusy;
    for (const id of ["enter", "try", "hand-in", "check"])
      byId(id, HTMLElement).setAttribute("aria-disabled", String(isBusy));
  }

  /**
   * @param {unknown} error
   * @param {string} source
   * @returns {Outcome}
   */
  #refusal(error, source) {
    const [line, message] = error instanceof Problem ? [error.line, error.detail] : [null, messageOf(error)];
    if (line) this.draft.editor.goTo(line);
    return { line: "That did not work.", isBad: false, report: { errors: [{ line, message }] }, source };
  }

  /** @returns {Promise<boolean>} False also for one who has just come back, since the editor then has other code. */
  async #isSignedIn() {
    if (role() === "host" || player()) return true;
    const outcome = await signUp();
    if (!outcome) return false;
    // The socket has the class's key, and so would stay open if the host removed this player.
    await this.#world.open(this.#world.name);
    await (outcome === "new" ? this.draft.adopt() : this.draft.resume(this.#world));
    if (outcome === "back") toast(`Welcome back, ${player()}. Your code is in the editor, and under Versions.`);
    return outcome === "new";
  }

  /** @returns {Promise<string>} It is made at the first try of each game, and each try starts it afresh. */
  async #practiceWorld() {
    const owner = player() || "host";
    const own = (await this.#switcher.refresh()).find((world) => world.owner === owner);
    const model = this.#world.heading?.description.model;
    if (own && own.model === model) return own.name;
    // A player has only one. What was in it goes to the trash.
    if (own) await request("DELETE", worldUrl(own.name));
    // Each game's usual preset has its model's name.
    return (await request("POST", "api/worlds", { practice: true, preset: model })).name;
  }

  /** @returns {Promise<string>} The one that was last open, or else any of the same model. */
  async #sharedWorld() {
    const worlds = await this.#switcher.refresh();
    const model = worlds.find(({ name }) => name === this.#world.name)?.model;
    const fitting = worlds.filter((/** @type {Summary} */ world) => !world.owner && world.model === model);
    const shared = fitting.find(({ name }) => name === this.#world.sharedName) ?? fitting[0];
    if (!shared) throw new Error("There is no shared world for critters. Ask your host to make one.");
    return shared.name;
  }

  /**
   * @param {string} world
   * @param {string} source
   */
  async #upload(world, source) {
    const summary = await this.#put(world, source).catch((why) => this.#putAsPlayer(world, source, why));
    if (!summary) return;
    if (summary.owner) {
      await request("POST", worldUrl(world, "restart"));
      await request("PATCH", worldUrl(world), { running: true });
    }
    this.#trial = { source, notes: summary.notes };
    if (world !== this.#world.name) await this.#switcher.go(world);
  }

  /**
   * @param {string} world
   * @param {string} source
   * @returns {Promise<Summary | undefined>} Nothing, if the player cancels.
   */
  #put(world, source) {
    const { name } = this.draft;
    return putSpecies(world, name, source).catch((why) => this.#rename(world, name, source, why));
  }

  /**
   * Enters a species under its player's name, if it was refused because the name of its class is taken. Every student
   * of a course has a Husky.
   * @param {string} world
   * @param {string} source
   * @param {unknown} refusal
   * @returns {Promise<Summary | undefined>} Nothing, if the player cancels.
   */
  async #putAsPlayer(world, source, refusal) {
    const { name } = this.draft;
    const isTaken =
      isProblem(refusal, "forbidden") &&
      [`${name} is built in`, `${name} belongs to`].some((start) => refusal.detail.startsWith(start));
    if (!isTaken || name !== publicClassOf(source) || name === player()) throw refusal;
    this.draft.forgetName();
    toast(`${world} has a species called ${name} already, so yours is called ${this.draft.name}.`);
    return this.#put(world, source);
  }

  /**
   * Enters a species in the place of the player's other one, if that is why it was refused. A player has one in a world.
   * @param {string} world
   * @param {string} name
   * @param {string} source
   * @param {unknown} refusal
   * @returns {Promise<Summary | undefined>} Nothing, if the player cancels.
   */
  async #rename(world, name, source, refusal) {
    if (!isProblem(refusal, "forbidden")) throw refusal;
    /** @type {Species[]} */
    const all = await request("GET", worldUrl(world, "species"));
    const old = all.find((one) => refusal.detail.startsWith(`You have ${one.name} in this world`))?.name;
    if (!old) throw refusal;
    // Code that cannot be entered must not cost the old species its place.
    await request("POST", "api/check", new Blob([source]));
    const text = `You can have one species in ${world}. The critters and the score of ${old} go.`;
    if (!(await ask(`Replace ${old} with ${name}?`, text, ["Replace"]))) return undefined;
    const oldUrl = worldUrl(world, speciesRoute(old));
    const oldSource = await request("GET", oldUrl);
    await request("DELETE", oldUrl);
    return putSpecies(world, name, source).catch(async (why) => {
      await putSpecies(world, old, oldSource);
      throw why;
    });
  }

  async #withdraw() {
    const [name, text] = [this.#species?.name, "Its critters and its score go. Your draft and its versions stay."];
    if (!name || !(await ask(`Take ${name} out of ${this.#world.name}?`, text, ["Withdraw"]))) return;
    await this.#world.change("DELETE", speciesRoute(name));
    await this.#refresh();
  }

  /** A failure changes nothing, since the next refresh follows soon. */
  async #refresh() {
    if (!this.#world.heading) return;
    const number = ++this.#fetches;
    const roster = await this.#fetchRoster().catch(() => undefined);
    if (roster?.world !== this.#world.name || number !== this.#fetches) return;
    this.#roster = roster;
    this.#show();
  }

  /** @returns {Promise<Roster>} */
  async #fetchRoster() {
    await this.draft.open(this.#world);
    const [{ name: world, heading }, { name }] = [this.#world, this.draft];
    const roster = { world, isPractice: Boolean(heading?.owner), species: await this.#world.get("species") };
    if (speciesFor(roster, name, player())?.name !== name) return roster;
    /** @type {string} */
    const source = await this.#world.get(speciesRoute(name));
    // A text field has no other line ends.
    return { ...roster, entered: { name, source: source.replace(/\r\n?/g, "\n") } };
  }

  /** @returns {Species | undefined} */
  get #species() {
    return this.#roster && speciesFor(this.#roster, this.draft.name, player());
  }

  /** @returns {string} All that an answer depends on, besides the code. A refusal may have been caused by a bench. */
  get #situation() {
    const { name, playing, benched } = this.#species ?? {};
    return JSON.stringify([
      this.#world.name,
      this.#world.heading?.entries_closed,
      this.draft.name,
      name,
      playing,
      benched,
    ]);
  }

  #show() {
    const species = this.#species;
    setText(byId("author", HTMLElement), player());
    for (const id of ["sign-out", "open-results"]) byId(id, HTMLElement).hidden = !player();
    byId("withdraw", HTMLElement).hidden = !species || (species.held && role() !== "host");
    if (this.#answer?.situation !== this.#situation) this.#answer = undefined;
    this.#output.show(this.#outcome);
  }

  /** @returns {Outcome} */
  get #outcome() {
    const [answer, roster, source] = [this.#answer, this.#roster, this.draft.editor.text];
    if (answer?.source === source) return answer;
    // The mistakes stay in sight while they are mended.
    if (answer?.report.errors?.length) return { ...answer, line: "Before your latest changes:", isBad: false };
    if (!roster) return { line: "", isBad: false, report: {} };
    const outcome = outcomeInWorld(roster, { name: this.draft.name, source }, this.#species);
    if (!this.#trial || this.#trial.source !== outcome.source) return outcome;
    return { ...outcome, report: withTrial(outcome.report, this.#world.newsAmong(this.#trial.notes)) };
  }
}

/**
 * @param {string} world
 * @param {string} name
 * @param {string} source
 * @returns {Promise<Summary>}
 */
function putSpecies(world, name, source) {
  return request("PUT", worldUrl(world, speciesRoute(name)), new Blob([source]));
}

/**
 * Shows one model's reference beside the editor, and leaves in the menu beside Check only the tables of its species.
 * @param {string} model
 */
function showGame(model) {
  byId("code-pane", HTMLElement).dataset.model = model;
  const menu = byId("course", HTMLSelectElement);
  for (const option of menu.options) option.hidden = option.disabled = (option.dataset.model ?? model) !== model;
  if (menu.selectedOptions[0]?.disabled) menu.value = "";
}
