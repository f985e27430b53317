// A move made by picking its two ends, and then what it encloses.

import * as api from "./api.js";
import * as board from "./board.js";
import * as dock from "./dock.js";
import { listed } from "./words.js";

/** @import { End, Group, Pick, View, Way } from "./api.js" */

export class Picker {
  /** The start, and then the end. @type {End[]} */
  ends = [];
  /** The ways in which a curve can run between them. @type {Way[]} */
  ways = [];
  way = 0;
  /** @type {Group[]} */
  enclosed = [];

  /**
   * @param {View} view
   * @param {{draw: (pick: Pick) => void, cancel: () => void}} owner
   */
  constructor(view, owner) {
    this.view = view;
    this.owner = owner;
  }

  /** Drops the pick, and with it any preview that is on its way. */
  clear() {
    this.ends = [];
  }

  /** @returns {Pick} */
  get pick() {
    const [from, to] = this.ends.map((end) => end.vertex);
    return { from, to, way: this.way, enclosed: this.enclosed.map((group) => group.anchor) };
  }

  /** @param {End} end */
  async tap(end) {
    const groups = this.ends.length === 2 ? this.ways[this.way].groups : [];
    const group = groups.find(({ vertices }) => vertices.includes(end.vertex));
    if (group) {
      const others = this.enclosed.filter(({ anchor }) => anchor !== group.anchor);
      this.enclosed = others.length < this.enclosed.length ? others : [...others, group];
    } else {
      const canEnd = this.ends.length === 1 && this.ends[0].partners.includes(end.vertex);
      [this.ends, this.way, this.enclosed] = [canEnd ? [this.ends[0], end] : [end], 0, []];
    }
    await this.refresh();
  }

  async turnAround() {
    [this.way, this.enclosed] = [(this.way + 1) % this.ways.length, []];
    await this.refresh();
  }

  async refresh() {
    const { view, ends } = this;
    const preview = ends.length === 2 ? await api.preview(view, this.pick) : { ways: [], path: "" };
    if (ends !== this.ends) return;
    this.ways = preview.ways;
    const inside = view.ends.filter(({ vertex }) => this.enclosed.some((group) => group.vertices.includes(vertex)));
    board.clearMarks();
    board.circle("rings", [...ends, ...inside].map((end) => end.at), board.ringRadius(view));
    board.suggest(preview.path);
    dock.prompt(ends.length === 2 ? this.describeCurve() : this.describeStart());
    dock.offer([
      { label: "Draw it", main: true, disabled: ends.length < 2, run: () => this.owner.draw(this.pick) },
      this.ways.length > 1 && { label: "Other way", key: "O", run: () => this.turnAround() },
      { label: "Cancel", key: "Escape", run: this.owner.cancel },
    ]);
  }

  describeStart() {
    const [{ name, vertex, partners }] = this.ends;
    return `From ${name}. Now pick the other end${partners.includes(vertex) ? `, or ${name} again for a loop` : ""}.`;
  }

  describeCurve() {
    const [from, to] = this.ends.map((end) => end.name);
    const { words, groups } = this.ways[this.way];
    const where = this.ways.length > 1 ? `, ${words} (way ${this.way + 1} of ${this.ways.length})` : "";
    const round = this.enclosed.length ? `, round ${listed(this.enclosed.map((group) => group.words))}` : "";
    const more = groups.length ? " Pick other spots to take them in or leave them out." : "";
    return `${from === to ? `A loop on ${from}` : `From ${from} to ${to}`}${where}${round}.${more}`;
  }
}
