// Sorts what pointers do on the board into taps, curves, pans and zooms.

import { board } from "./board.js";
import * as camera from "./camera.js";
import { Pen } from "./pen.js";

/** @import { Point } from "./api.js" */
/** @import { Judge } from "./pen.js" */

/** How near, in screen pixels, a pointer must come to a spot. */
const REACH = { touch: 24, other: 18 };
/** A pointer that stays within this many screen pixels has tapped. */
const TAP = 8;

/**
 * @typedef {object} Listener
 * @property {() => boolean} isOpen Whether a move is wanted.
 * @property {(point: Point, reach: number) => boolean} isAtEnd Whether a curve can start there.
 * @property {(point: Point, reach: number) => void} tap
 * @property {Judge} judge
 */

/** @type {(event: MouseEvent) => Point} */
const placeOf = (event) => ({ x: event.clientX, y: event.clientY });
/** @type {(a: Point, b: Point) => number} */
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
/** @type {(a: Point, b: Point) => Point} */
const middle = (a, b) => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });

export class Pointers {
  /** Where each pointer that is down is on the screen. @type {Map<number, Point>} */
  down = new Map();
  /** The first pointer, for as long as it may be a tap. @type {{start: Point, reach: number} | null} */
  press = null;
  /** @type {Pen | null} */
  pen = null;

  /** @param {Listener} listener */
  constructor(listener) {
    this.listener = listener;
    board.addEventListener("pointerdown", (event) => this.land(event));
    board.addEventListener("pointermove", (event) => this.move(event));
    board.addEventListener("pointerup", (event) => this.lift(event));
    board.addEventListener("pointercancel", (event) => {
      this.down.delete(event.pointerId);
      this.abandon();
    });
    board.addEventListener("wheel", zoomByWheel, { passive: false });
    document.addEventListener("keydown", (event) => event.key === "Escape" && this.abandon());
  }

  abandon() {
    this.pen?.abandon();
    this.pen = this.press = null;
  }

  /** @param {PointerEvent} event */
  land(event) {
    if (event.button > 1) return;
    board.setPointerCapture(event.pointerId);
    this.down.set(event.pointerId, placeOf(event));
    this.abandon();
    if (this.down.size > 1 || event.button !== 0) return;
    const reach = camera.pixel() * (event.pointerType === "touch" ? REACH.touch : REACH.other);
    this.press = { start: placeOf(event), reach };
  }

  /** @param {PointerEvent} event */
  move(event) {
    const [before, now] = [this.down.get(event.pointerId), placeOf(event)];
    if (!before || (this.press && distance(this.press.start, now) < TAP)) return;
    this.down.set(event.pointerId, now);
    if (this.press) this.beginDrag(this.press.start, this.press.reach);
    const [other] = [...this.down.values()].filter((place) => place !== now);
    if (this.pen) {
      const coalesced = event.getCoalescedEvents?.() ?? [];
      this.pen.move(coalesced.length ? coalesced.map(placeOf) : [now]);
    } else if (other) {
      const fixed = camera.pointAt(middle(before, other));
      camera.zoom(Math.max(1, distance(now, other)) / Math.max(1, distance(before, other)), fixed);
      camera.pan((before.x - now.x) / 2, (before.y - now.y) / 2);
    } else {
      camera.pan(before.x - now.x, before.y - now.y);
    }
  }

  /**
   * A drag draws, but on an enlarged board one that starts away from every spot pans.
   * @param {Point} start
   * @param {number} reach
   */
  beginDrag(start, reach) {
    const { isOpen, isAtEnd, judge } = this.listener;
    this.press = null;
    if (isOpen() && (!camera.isZoomed() || isAtEnd(camera.pointAt(start), reach))) this.pen = new Pen(start, reach, judge);
  }

  /** @param {PointerEvent} event */
  lift(event) {
    if (!this.down.delete(event.pointerId)) return;
    if (this.press && this.listener.isOpen()) this.listener.tap(camera.pointAt(this.press.start), this.press.reach);
    this.pen?.finish();
    this.pen = this.press = null;
  }
}

/** @param {WheelEvent} event */
function zoomByWheel(event) {
  event.preventDefault();
  // A pinch on a touchpad comes as a wheel with the Control key, in much smaller steps.
  const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1);
  camera.zoom(Math.exp(-camera.clamp(pixels, -200, 200) / 450), camera.pointAt(placeOf(event)));
}
