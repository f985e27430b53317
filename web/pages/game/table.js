// The game on the board: input becomes an action, and the answer becomes the picture.

import { byId } from "../dom.js";
import { Refusal, reasonFor } from "../http.js";
import * as api from "./api.js";
import * as board from "./board.js";
import * as camera from "./camera.js";
import * as dock from "./dock.js";
import * as link from "./link.js";
import * as pen from "./pen.js";
import { Picker } from "./picker.js";
import * as words from "./words.js";

/** @import { Action, End, Point, View } from "./api.js" */
/** @import { Button } from "./dock.js" */
/** @import { Fields } from "./link.js" */
/** @import { Listener } from "./pointers.js" */

/**
 * What is being done with the game: playing, a review, a puzzle or the lesson.
 * @typedef {object} Mode
 * @property {(view: View) => unknown} present Fills the dock, and does whatever comes next by itself.
 * @property {(view: View) => Fields} address What restores this.
 * @property {(view: View) => boolean} [isLocked] Whether no move is wanted, though there is one.
 * @property {boolean} [hasUndo]
 */

/** Fires "view" when the picture changes, and "lost" when the server no longer has the game. */
export class Table extends EventTarget {
  /** @type {{view: View, mode: Mode, picker: Picker} | null} */
  #shown = null;
  /** Counts requests for a new view, so that only the latest is shown. */
  #requests = 0;
  /** Whether the view is the latest, and at rest. */
  #isSettled = false;

  get #current() {
    if (!this.#shown) throw new Error("No game has been started.");
    return this.#shown;
  }

  get view() {
    return this.#current.view;
  }

  get mode() {
    return this.#current.mode;
  }

  /** Whether a move is wanted. */
  get isOpen() {
    return this.#isSettled && (this.view.may.draw || this.view.may.spot) && !this.mode.isLocked?.(this.view);
  }

  /** Whether both ends of a curve are picked. */
  get isPicked() {
    return this.#current.picker.ends.length === 2;
  }

  /**
   * Shows the view that some work brings, in its mode, unless something else is asked for meanwhile.
   * @param {() => Promise<[View, Mode]>} work
   * @param {boolean} byHand Whether the player has drawn the new curve.
   * @returns {Promise<void>}
   */
  async open(work, byHand = false) {
    const request = ++this.#requests;
    const shown = this.#shown;
    const interrupts = !this.#isSettled;
    this.#isSettled = false;
    const answer = await work().catch(async (error) => {
      if (request !== this.#requests) return null;
      this.#isSettled = shown !== null;
      // The game goes on, so it needs the answer that this request has pushed aside.
      if (shown && interrupts) await this.open(async () => [await api.find(shown.view.id), shown.mode]);
      throw error;
    });
    if (!answer || request !== this.#requests) return;
    const [view, mode] = answer;
    if (view.id !== this.#shown?.view.id) camera.fit();
    this.#shown?.picker.clear();
    this.#shown = { view, mode, picker: this.#pickerOn(view) };
    link.remember(mode.address(view), view.id);
    this.dispatchEvent(new Event("view"));
    pen.wipe();
    await board.show(view, byHand);
    if (request !== this.#requests) return;
    this.#isSettled = true;
    await this.#present();
  }

  async #present() {
    const { view, mode } = this.#current;
    board.board.classList.toggle("open", this.isOpen);
    byId("undo").hidden = byId("redo").hidden = !mode.hasUndo;
    byId("undo").disabled = !view.may.undo;
    byId("redo").disabled = !view.may.redo;
    await mode.present(view);
  }

  /**
   * @param {Action} action
   * @param {Mode} mode The mode from then on.
   */
  async act(action, mode = this.mode) {
    const before = this.view;
    const refetch = (/** @type {unknown} */ error) => {
      if (error instanceof Refusal && error.status === 409) return api.find(before.id);
      if (error instanceof Refusal && error.status === 404) this.dispatchEvent(new Event("lost"));
      throw error;
    };
    const work = async () => {
      const view = await api.act(before, { ...action, still: board.isStill() }).catch(refetch);
      return /** @type {[View, Mode]} */ ([view, mode]);
    };
    await this.open(work, action.action === "stroke");
  }

  /**
   * Makes a move or a part of one. A hint stays until the turn is over.
   * @param {Action} action
   */
  async move(action) {
    if (!this.isOpen) return;
    const before = this.view;
    await this.act({ ...action, middle: byId("placing").value === "middle" });
    if (before.hint && this.isOpen && !this.view.hint && this.view.turns === before.turns) await this.hint();
  }

  async hint() {
    if (!this.#isSettled) return;
    dock.say("Thinking…");
    await this.act({ action: "hint" });
  }

  /** Colours the lands. Gives nothing if the game has moved on meanwhile. */
  async explain() {
    const [view, request] = [this.view, this.#requests];
    const explanation = await api.explain(view);
    if (request !== this.#requests) return null;
    board.clearMarks();
    board.showLands(explanation.lands);
    return explanation;
  }

  /**
   * The buttons that finish a turn.
   * @returns {(Button | false | null)[]}
   */
  turnButtons() {
    const { may, hint, mid_turn } = this.view;
    const word = words.spotWord(this.view);
    const move = (/** @type {string} */ action) => () => this.move({ action });
    return [
      hint?.curve ? { label: "Play it", key: "P", main: true, run: move("follow") } : null,
      may.spot && { label: `Add ${word}`, key: "S", main: (mid_turn || !may.draw) && !hint?.curve && hint?.spot_before !== false, run: move("spot") },
      may.bare && { label: `No ${word}`, key: "N", main: hint?.spot_before === false, run: move("bare") },
    ];
  }

  /** @param {View} view */
  #pickerOn(view) {
    return new Picker(view, { draw: (pick) => dock.during(() => this.move({ action: "pick", pick })), cancel: () => this.#dropPick() });
  }

  async #dropPick() {
    const { view, picker } = this.#current;
    if (!picker.ends.length) return;
    picker.clear();
    board.clearMarks();
    board.showHint(view);
    await this.#present();
  }

  /** @param {End} end */
  pick(end) {
    if (this.isOpen) dock.during(() => this.#current.picker.tap(end));
  }

  /**
   * The nearest end at which a curve can start, and how far its rim is.
   * @param {Point} point
   */
  #endNear(point) {
    const { may, ends, spot_radius, crosses } = this.view;
    const distance = (/** @type {End} */ { at }) => Math.hypot(at.x - point.x, at.y - point.y);
    const [end] = ends.toSorted((a, b) => distance(a) - distance(b));
    return { end, gap: may.draw ? distance(end) - spot_radius * (crosses ? 0.5 : 1) : Infinity };
  }

  /** @returns {Listener} */
  get listener() {
    return {
      isOpen: () => this.isOpen,
      isAtEnd: (point, reach) => this.#endNear(point).gap <= reach,
      tap: (point, reach) => {
        const { end, gap } = this.#endNear(point);
        const toCurve = this.view.may.spot ? board.distanceToLatest(point) : Infinity;
        if (Math.min(gap, toCurve) > reach) dock.during(() => this.#dropPick());
        else if (gap < toCurve) this.pick(end);
        else dock.during(() => this.move({ action: "spot", at: point }));
      },
      judge: {
        check: (stroke) => api.check(this.view, stroke).catch((error) => ({ foul: reasonFor(error), arrived: false })),
        warn: (foul) => dock.say(foul ?? "", "error"),
        finish: (stroke) => dock.during(() => this.move({ action: "stroke", stroke })),
      },
    };
  }
}
