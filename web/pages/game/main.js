// Joins the page's parts, and goes from one mode to another.

import { byId } from "../dom.js";
import * as api from "./api.js";
import * as camera from "./camera.js";
import * as dock from "./dock.js";
import { Keyboard } from "./keyboard.js";
import * as link from "./link.js";
import * as menus from "./menus.js";
import { Lesson, STEPS } from "./modes/lesson.js";
import { Play } from "./modes/play.js";
import { GRADES, Puzzle } from "./modes/puzzle.js";
import { Review } from "./modes/review.js";
import { Pointers } from "./pointers.js";
import { Table } from "./table.js";

/** @import { Setup, View } from "./api.js" */

const table = new Table();

/** @param {() => Promise<View>} game */
const play = (game) =>
  table.open(async () => {
    const view = await game();
    menus.adopt(view);
    return [view, new Play(table, modes)];
  });

/**
 * @param {() => Promise<View>} game
 * @param {number | null} turn
 */
const review = (game, turn) =>
  table.open(async () => {
    dock.say("Looking for mistakes…");
    const played = await game();
    const kept = await api.act(played, { action: "keep" });
    const mode = new Review(table, modes, { ...played, record: kept.record }, await api.review(kept), turn);
    return [await api.act(kept, { action: "revisit", turns: mode.turn }), mode];
  });

/**
 * @param {Setup} setup
 * @param {number} streak
 */
const puzzle = (setup, streak) =>
  table.open(async () => {
    dock.say("Making a puzzle…");
    const view = await api.act(await api.create(setup), { action: "keep" });
    const { grade, ...odds } = await api.rate(view);
    if (!grade) throw new Error("No move wins in that position, so it is not a puzzle.");
    return [view, new Puzzle(table, modes, view, { grade, ...odds }, streak)];
  });

/** The ways into each mode. */
export class Modes {
  /** @type {(setup: Setup) => Promise<void>} */
  play = (setup) => play(() => api.create(setup));

  firstGame = () => this.play({ variant: "sprouts", misere: false, spots: 3, computer: "second", level: "easy" });

  /** The same start, with the same players. */
  playAgain = () => {
    const { record, computer, level } = table.view;
    const [text] = record.match(/^(\{.*\}|\d+)[+-]( [a-z]\S*)?/) ?? [record];
    return this.play({ text, computer, level });
  };

  /**
   * Goes on from the present board.
   * @type {(computer: string | null, level?: string) => Promise<void>}
   */
  playOn = (computer, level = "perfect") => play(() => api.act(table.view, { action: "players", computer, level }));

  /** @type {(turn: number | null) => Promise<void>} */
  review = (turn) => review(() => api.find(table.view.id), turn);

  /** @type {(setup: Setup, turn: number | null) => Promise<void>} */
  reviewText = (setup, turn) => review(() => api.create(setup), turn);

  /**
   * A puzzle under the present rules, or in ordinary Sprouts if no move matters under those.
   * @type {(grade: string | null) => Promise<void>}
   */
  puzzle = (grade) => {
    const { variant, misere, max_degree } = table.view;
    const rules = { variant: variant === "brussels" || max_degree < 3 ? "sprouts" : variant, misere };
    const last = table.mode instanceof Puzzle ? table.mode : null;
    const order = { grade: grade ?? last?.rating.grade ?? GRADES[0], seed: Math.floor(Math.random() * 2 ** 48) };
    return puzzle({ ...rules, puzzle: order }, last?.streak ?? 0);
  };

  /** @type {(index: number) => Promise<void>} */
  lesson = (index) =>
    table.open(async () => {
      const view = await api.create({ text: STEPS[index].record });
      return [view, new Lesson(table, this, index, view)];
    });
}

const modes = new Modes();

/** Opens what the address describes. A game that the server still has keeps its lines. */
async function restore() {
  const fields = link.fields();
  const number = (/** @type {string} */ name) => Math.max(0, Number.parseInt(fields.get(name) ?? "", 10) || 0);
  const text = fields.get("game");
  if (fields.has("lesson")) return modes.lesson(camera.clamp(number("lesson"), 1, STEPS.length) - 1);
  if (!text) return modes.play(menus.players());
  const setup = { text, variant: "sprouts", computer: fields.get("computer"), level: fields.get("level") ?? "perfect" };
  if (fields.has("puzzle")) return puzzle(setup, 0);
  if (fields.has("review")) return modes.reviewText(setup, number("review"));
  const id = link.rememberedId();
  return play(async () => (id && (await api.find(id).catch(() => null))) || api.create(setup));
}

new Pointers(table.listener);
new Keyboard(table);
menus.listen(table, modes);
for (const action of ["undo", "redo"]) byId(action).addEventListener("click", () => dock.during(() => table.act({ action })));
byId("spread").addEventListener("click", () => dock.isBusy() || dock.during(() => table.act({ action: "spread" })));
byId("fit").addEventListener("click", camera.fit);
for (const button of document.querySelectorAll("[aria-keyshortcuts]")) {
  const [key] = button.getAttribute("aria-keyshortcuts")?.split(" ") ?? [];
  button.setAttribute("title", `${button.ariaLabel ?? button.textContent} (${key})`);
}
table.addEventListener("lost", () => dock.during(restore));
addEventListener("hashchange", () => dock.during(restore));

await dock.during(() =>
  restore().catch(async (error) => {
    await modes.play(menus.players());
    throw error;
  }),
);
