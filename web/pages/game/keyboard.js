// The whole game by keys: a cursor on the spots, the camera, and each button's shortcut.

import { byId } from "../dom.js";
import { board, circle, ringRadius } from "./board.js";
import * as camera from "./camera.js";

/** @import { End, Point } from "./api.js" */
/** @import { Table } from "./table.js" */

/** @type {Record<string, Point | undefined>} */
const ARROWS = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};
/** @type {Record<string, number | undefined>} */
const ZOOMS = { "+": 1.4, "=": 1.4, "-": 1 / 1.4 };
const PAN_PIXELS = 60;

/**
 * Presses the button that has a shortcut, if there is one.
 * @param {string} chord
 */
function press(chord) {
  const button = document.querySelector(`button[aria-keyshortcuts~="${CSS.escape(chord)}" i]:not([hidden])`);
  if (button instanceof HTMLElement) button.click();
  return button !== null;
}

export class Keyboard {
  /** @type {End | null} */
  cursor = null;
  /** The start of a spot's name. */
  typed = "";

  /** @param {Table} table */
  constructor(table) {
    this.table = table;
    table.addEventListener("view", () => this.point(null));
    board.addEventListener("pointerdown", () => this.point(null));
    document.addEventListener("keydown", (event) => {
      if (!document.querySelector("dialog[open]") && !event.altKey && this.handle(event)) event.preventDefault();
    });
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {boolean} Whether the key was used.
   */
  handle({ key, ctrlKey, metaKey, shiftKey, target }) {
    const [arrow, factor] = [ARROWS[key], ZOOMS[key]];
    if (ctrlKey || metaKey) return press(`${ctrlKey ? "Control" : "Meta"}+${shiftKey ? "Shift+" : ""}${key}`);
    if (key === "Escape") this.point(null);
    if (key === " " || key === "Enter") return !(target instanceof HTMLButtonElement) && this.confirm(key);
    if (factor) camera.zoom(factor);
    else if (arrow && shiftKey) camera.pan(arrow.x * PAN_PIXELS, arrow.y * PAN_PIXELS);
    else if (arrow) return (!this.cursor && press(key)) || this.step(arrow);
    else return this.type(key) || press(key);
    return true;
  }

  /** @param {string} key */
  confirm(key) {
    const main = byId("actions").querySelector(".main:enabled");
    this.typed = "";
    if (this.cursor && (key === " " || !this.table.isPicked)) this.table.pick(this.cursor);
    else if (key === "Enter") main?.click();
    return true;
  }

  /** The spots at which the cursor can stop. */
  get ends() {
    return this.table.isOpen && this.table.view.may.draw ? this.table.view.ends : [];
  }

  /** @param {End | null} end */
  point(end) {
    [this.cursor, this.typed] = [end, ""];
    circle("cursor", end ? [end.at] : [], end ? 1.25 * ringRadius(this.table.view) : 0);
    byId("cursor-name").textContent = end?.name ?? "";
    if (!end) return;
    board.focus();
    camera.reveal({ ...end.at, width: 0, height: 0 });
  }

  /**
   * Goes to the nearest spot in a direction, counting a distance to the side double.
   * @param {Point} direction
   */
  step({ x, y }) {
    const from = this.cursor?.at ?? { x: (camera.SIZE * (1 - x)) / 2, y: (camera.SIZE * (1 - y)) / 2 };
    const ahead = (/** @type {End} */ { at }) => (at.x - from.x) * x + (at.y - from.y) * y;
    const aside = (/** @type {End} */ { at }) => Math.abs((at.x - from.x) * y - (at.y - from.y) * x);
    const cost = (/** @type {End} */ end) => ahead(end) + 2 * aside(end);
    const [nearest] = this.ends.filter((end) => ahead(end) > 0).sort((a, b) => cost(a) - cost(b));
    if (nearest) this.point(nearest);
    return true;
  }

  /** @param {string} key */
  type(key) {
    for (const typed of [this.typed + key, key]) {
      const end = this.ends.find(({ name }) => name === typed) ?? this.ends.find(({ name }) => name.startsWith(typed));
      if (!end) continue;
      this.point(end);
      this.typed = typed;
      return true;
    }
    return false;
  }
}
