// Stepping through a game. Each step is the board before a move, where another can be tried.

import * as board from "../board.js";
import * as dock from "../dock.js";
import * as words from "../words.js";

/** @import { Judgement, Player, Players, View } from "../api.js" */
/** @import { Modes } from "../main.js" */
/** @import { Table } from "../table.js" */

/** @type {(turn: number) => Player} */
const moverAt = (turn) => (turn % 2 ? "second" : "first");

export class Review {
  /**
   * @param {Table} table
   * @param {Modes} modes
   * @param {Players & {record: string}} game Its record, and who played it.
   * @param {Judgement} judgement
   * @param {number | null} turn Where to begin, if not at the first mistake.
   */
  constructor(table, modes, game, { moves, winners }, turn) {
    this.table = table;
    this.modes = modes;
    this.game = game;
    this.moves = moves;
    this.winners = winners;
    /** The turns that gave a won game away. */
    this.mistakes = [...moves.keys()].filter((at) => winners[at] === moverAt(at) && winners[at + 1] === moverAt(at + 1));
    const own = this.mistakes.find((at) => moverAt(at) !== game.computer);
    this.turn = Math.min(turn ?? own ?? this.mistakes[0] ?? 0, moves.length);
  }

  /** @param {View} view */
  address(view) {
    const { record, computer, level } = this.game;
    const tried = view.turns > this.turn ? view.record : null;
    return { game: record, computer, level: computer && level, review: this.turn, tried };
  }

  /** @param {number} turn */
  go(turn) {
    this.turn = turn;
    return this.table.act({ action: "revisit", turns: turn });
  }

  /** @param {Player} player */
  name(player) {
    return words.nameOf(player, this.game.computer);
  }

  /** @param {View} view */
  async present(view) {
    const look = (/** @type {number} */ turn) => {
      if (this.mistakes.includes(turn)) return "mistake";
      return this.winners[turn] && this.winners[turn + 1] ? "" : "unknown";
    };
    const chips = this.moves.map((text, turn) => ({ label: `${turn + 1}. ${text}${look(turn) === "mistake" ? " ✗" : ""}`, look: look(turn) }));
    dock.list([...chips, { label: "End" }].map((chip, turn) => ({ ...chip, current: turn === this.turn, run: () => this.go(turn) })));
    await (view.turns > this.turn || view.mid_turn ? this.presentTrial(view) : this.presentStep(view));
  }

  /** @param {View} view */
  async presentStep(view) {
    const { turn, moves, mistakes, table } = this;
    const isMistake = mistakes.includes(turn);
    const next = mistakes.find((at) => at > turn) ?? mistakes.find((at) => at < turn);
    const tally = mistakes.length ? words.counted(mistakes.length, "mistake") : "no mistake found";
    const status = turn < moves.length ? `Move ${turn + 1} of ${moves.length}${isMistake ? ": a mistake" : ""}` : "The end";
    dock.headline(status, `Review · ${tally}`, isMistake ? "bad" : "");
    dock.prompt(this.comment(view));
    board.showPlayed(view.played, isMistake);
    dock.offer([
      { label: "‹", name: "Previous move", key: "ArrowLeft", disabled: turn === 0, run: () => this.go(turn - 1) },
      { label: "›", name: "Next move", key: "ArrowRight", disabled: turn === moves.length, run: () => this.go(turn + 1) },
      next !== undefined && { label: "Next ✗", name: "Next mistake", key: "M", run: () => this.go(next) },
      ...table.turnButtons().slice(view.may.spot ? 1 : 0),
      !view.winner && !view.hint && !view.may.spot && { label: "Hint", key: "H", run: () => table.hint() },
      { label: "Done", key: "R", run: () => this.leave() },
    ]);
    if (isMistake && view.played && !view.hint) await table.act({ action: "hint" });
  }

  /** @param {View} view */
  comment(view) {
    const { turn, winners } = this;
    const [mover, winner, { hint }] = [moverAt(turn), winners[turn], view];
    const name = words.capital(this.name(mover));
    if (this.mistakes.includes(turn) && view.played) {
      const better = hint?.wins ? ` The way to win: ${words.steps(view, hint)}. That leaves ${words.leavings(hint.after)}.` : "";
      return `${name} played the red curve, which loses.${better}`;
    }
    if (hint) return words.advice(view, hint);
    if (view.winner) return `${words.wins(this.name(view.winner))}. ${words.task(view)}`;
    if (!winner) return "The time ran out before it was clear who wins here.";
    if (!view.played) return `${words.wins(this.name(winner))} from here with best play.`;
    const kept = winners[turn + 1] ? "which keeps the win" : "and the time ran out before that was solved";
    return `${name} played the dotted curve, ${winner === mover ? kept : "but every move here loses"}. Draw another to try it.`;
  }

  /** @param {View} view */
  async presentTrial(view) {
    const { table } = this;
    const detail = `Trying another move ${this.turn + 1}`;
    dock.headline(`${words.capital(this.name(view.to_act))} to move`, detail);
    dock.prompt(view.hint ? words.advice(view, view.hint) : words.task(view));
    dock.offer([
      { label: "Back", key: "ArrowLeft", run: () => this.go(this.turn) },
      ...table.turnButtons(),
      !view.winner && !view.hint && { label: "Hint", key: "H", run: () => table.hint() },
      !view.winner && !view.mid_turn && { label: "Play it out", run: () => this.modes.playOn(view.to_act) },
    ]);
    if (view.hint || view.mid_turn) return;
    const after = await table.explain();
    if (!after?.winner) return;
    const isWinning = after.winner !== view.to_act;
    dock.headline(`That move ${isWinning ? "wins" : "loses"}`, detail, isWinning ? "good" : "bad");
    dock.prompt(words.consequence(after, isWinning));
  }

  async leave() {
    await this.go(this.moves.length);
    await this.modes.playOn(this.game.computer, this.game.level);
  }
}
