// Finding a winning move where there are few.

import * as dock from "../dock.js";
import * as words from "../words.js";

/** @import { Rating, View } from "../api.js" */
/** @import { Modes } from "../main.js" */
/** @import { Table } from "../table.js" */

export const GRADES = ["easy", "medium", "hard", "fiendish"];

export class Puzzle {
  /** Whether the player has seen the answer, or missed it. */
  isSpoilt = false;
  isSolved = false;

  /**
   * @param {Table} table
   * @param {Modes} modes
   * @param {View} start
   * @param {Rating & {grade: string}} rating
   * @param {number} streak How many puzzles in a row were solved at the first try before this one.
   */
  constructor(table, modes, start, rating, streak) {
    this.table = table;
    this.modes = modes;
    this.start = start;
    this.rating = rating;
    this.streakBefore = streak;
  }

  get streak() {
    return this.isSpoilt ? 0 : this.streakBefore + Number(this.isSolved);
  }

  address() {
    return { game: this.start.record, puzzle: this.rating.grade };
  }

  /** @param {View} view */
  isLocked(view) {
    return view.turns > this.start.turns;
  }

  /**
   * @param {string} status
   * @param {"good" | "bad" | ""} mood
   */
  headline(status, mood = "") {
    const run = this.streak > 1 ? ` · ${this.streak} in a row` : "";
    dock.headline(status, `${words.capital(this.rating.grade)} puzzle · ${words.rulesName(this.start)}${run}`, mood);
  }

  /** @param {View} view */
  async present(view) {
    const { table, modes, rating } = this;
    dock.list(GRADES.map((grade) => ({ label: words.capital(grade), current: grade === rating.grade, run: () => modes.puzzle(grade) })));
    if (this.isLocked(view)) return this.judge(view);
    this.isSpoilt ||= view.hint !== null;
    const odds = `${rating.winning} of the ${rating.moves} different moves here ${rating.winning === 1 ? "wins" : "win"}.`;
    this.headline("Find a winning move");
    dock.prompt(view.hint ? words.advice(view, view.hint) : `${odds} ${words.task(view)}`);
    dock.offer([
      ...table.turnButtons(),
      !view.hint && { label: "Show me", key: "H", run: () => table.hint() },
      !view.mid_turn && { label: "Skip", run: () => modes.puzzle(rating.grade) },
    ]);
  }

  /** @param {View} view */
  async judge(view) {
    const { table, modes, rating } = this;
    const again = { label: "Try again", run: () => table.act({ action: "revisit", turns: this.start.turns }) };
    const next = { label: "Next puzzle", run: () => modes.puzzle(rating.grade) };
    dock.offer([{ ...again, main: true }, next]);
    if (view.hint) return dock.prompt(`Your opponent would ${words.steps(view, view.hint)}. ${words.consequence(view.hint.after, true)}`);
    const after = await table.explain();
    if (!after) return;
    if (!after.winner) return dock.prompt("The time ran out before it was clear whether that wins.");
    const isRight = after.winner === this.start.to_act;
    this.isSolved ||= isRight;
    this.isSpoilt ||= !this.isSolved;
    this.headline(isRight ? "That wins!" : "That loses", isRight ? "good" : "bad");
    dock.prompt(words.consequence(after, isRight));
    if (isRight) dock.offer([{ ...next, main: true }, !view.winner && { label: "Play it out", run: () => modes.playOn(view.to_act) }]);
    else if (!view.winner) await table.act({ action: "hint" });
  }
}
