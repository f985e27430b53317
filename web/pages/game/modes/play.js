// A game between two people, or against the computer.

import * as dock from "../dock.js";
import * as words from "../words.js";

/** @import { View } from "../api.js" */
/** @import { Modes } from "../main.js" */
/** @import { Table } from "../table.js" */

export class Play {
  hasUndo = true;

  /**
   * @param {Table} table
   * @param {Modes} modes
   */
  constructor(table, modes) {
    this.table = table;
    this.modes = modes;
  }

  /** @param {View} view */
  address({ record, computer, level }) {
    return { game: record, computer, level: computer && level };
  }

  /** @param {View} view */
  async present(view) {
    const { table, modes } = this;
    const mood = view.winner && view.winner !== view.computer ? "good" : "";
    dock.headline(status(view), `${words.movesLeft(view)} · ${words.rulesName(view)}`, mood);
    dock.prompt(view.hint ? words.advice(view, view.hint) : words.task(view));
    if (view.guessed) dock.say("The computer ran out of time and moved without a proof.", "warning");
    dock.list(view.moves.map((label, turn) => ({ label, run: () => modes.review(turn) })), true);
    const isAsking = !view.winner && !view.hint;
    dock.offer([
      ...table.turnButtons(),
      isAsking && { label: "Hint", key: "H", disabled: view.computers_turn, run: () => table.hint() },
      !view.winner && !view.mid_turn && !view.hint && { label: "Who wins?", key: "W", disabled: view.computers_turn, run: () => this.judge(view) },
      view.turns > 0 && !view.mid_turn && { label: "Review", key: "R", main: !!view.winner, run: () => modes.review(null) },
      view.turns === 0 && isAsking && !view.mid_turn && { label: "Learn the rules", run: () => modes.lesson(0) },
      view.winner && { label: "Play again", run: modes.playAgain },
    ]);
    if (view.computers_turn) await table.act({ action: "computer" });
  }

  /** @param {View} view */
  async judge(view) {
    dock.say("Thinking…");
    const explanation = await this.table.explain();
    if (explanation) dock.prompt(words.verdict(view, explanation));
  }
}

/** @param {View} view */
function status({ winner, computer, computers_turn, to_act }) {
  if (winner) return `${words.wins(words.nameOf(winner, computer))}${winner === computer ? "" : "!"}`;
  if (computers_turn) return "Thinking…";
  return computer ? "Your move" : `${words.nameOf(to_act, null)} to move`;
}
