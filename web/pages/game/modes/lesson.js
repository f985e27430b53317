// The rules in four moves.

import * as api from "../api.js";
import * as board from "../board.js";
import * as dock from "../dock.js";

/** @import { View } from "../api.js" */
/** @import { Modes } from "../main.js" */
/** @import { Table } from "../table.js" */

/**
 * @typedef {object} Step
 * @property {string} record The board.
 * @property {string} title
 * @property {string} task
 * @property {[string, string]} [guide] The ends of a curve to show.
 * @property {RegExp} wanted The moves that do the task.
 * @property {string} moral
 */

/** @type {Step[]} */
export const STEPS = [
  {
    record: "2+",
    title: "Join two spots",
    task: "Two players take turns to draw a curve. Drag from spot 1 to spot 2, or tap one and then the other.",
    guide: ["1", "2"],
    wanted: /^(1.*2|2.*1)$/,
    moral: "A new spot sprouts on every curve.",
  },
  {
    record: "2+ 1(3)2",
    title: "Draw a loop",
    task: "A curve may also come back to where it began. Draw a loop from spot 1 to spot 1.",
    guide: ["1", "1"],
    wanted: /^1!?\(.*\)!?1/,
    moral: "Three curve ends now meet at spot 1. That is the limit, so it has turned grey and is out of the game.",
  },
  {
    record: "2+ 1(3)2 1(4)1",
    title: "Never cross a line",
    task: "Green buds show how many more ends a spot can take. Join 4 to 2, and go round whatever is in the way.",
    wanted: /^(4!?\(.*\)!?2|2!?\(.*\)!?4)/,
    moral: "Curves fence spots off from each other, so the moves soon run out.",
  },
  {
    record: "2+ 1(3)2 1(4)2 3(5)4",
    title: "Make the last move",
    task: "Whoever draws the last curve wins. Only one more will fit here: find it.",
    wanted: /./,
    moral: "No two buds can reach each other, so you win. Those are all the rules. In a game, “Hint” draws a good move and says why.",
  },
];

export class Lesson {
  /**
   * @param {Table} table
   * @param {Modes} modes
   * @param {number} index
   * @param {View} start
   */
  constructor(table, modes, index, start) {
    this.table = table;
    this.modes = modes;
    this.index = index;
    this.start = start;
  }

  address() {
    return { lesson: this.index + 1 };
  }

  /** @param {View} view */
  isLocked(view) {
    return view.turns > this.start.turns;
  }

  /** @param {View} view */
  async present(view) {
    const { table, modes, index } = this;
    const { title, task, guide, wanted, moral } = STEPS[index];
    const detail = `Lesson · step ${index + 1} of ${STEPS.length}`;
    dock.list([]);
    if (!this.isLocked(view)) {
      dock.headline(title, detail);
      dock.prompt(view.mid_turn ? "Tap your curve where the new spot should go." : task);
      dock.offer([...table.turnButtons(), { label: "Skip the lesson", run: modes.firstGame }]);
      if (guide && view.may.draw) await this.showGuide(view, guide);
    } else if (!wanted.test(view.moves[this.start.turns])) {
      dock.headline("A legal move, but another", detail);
      dock.prompt(task);
      dock.offer([{ label: "Try again", main: true, run: () => modes.lesson(index) }]);
    } else {
      dock.headline(view.winner ? "You win!" : "Well done", detail, "good");
      dock.prompt(moral);
      const onward = [{ label: "Play a game", main: true, run: modes.firstGame }, { label: "Try a puzzle", run: () => modes.puzzle("easy") }];
      dock.offer(index + 1 < STEPS.length ? [{ label: "Next", main: true, run: () => modes.lesson(index + 1) }] : onward);
    }
  }

  /**
   * @param {View} view
   * @param {string[]} names
   */
  async showGuide(view, names) {
    const [from, to] = names.flatMap((name) => view.ends.filter((end) => end.name === name)).map((end) => end.vertex);
    const { path } = await api.preview(view, { from, to, way: 0, enclosed: [] });
    if (this.table.view === view) board.suggest(path);
  }
}
