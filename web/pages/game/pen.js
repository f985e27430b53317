// A curve in the making, by a mouse, a pen or a finger.

import { byId } from "../dom.js";
import { board } from "./board.js";
import * as camera from "./camera.js";

/** @import { Point, Stroke } from "./api.js" */

/** The least distance between two points of a trail, in screen pixels. */
const STEP = 2;
/** A pen that is this near the edge of an enlarged board, in pixels, pulls more of it into view. */
const EDGE = 22;
/** How fast it does so at the very edge, in pixels a millisecond. */
const PULL = 0.25;

/**
 * @typedef {object} Judge
 * @property {(stroke: Stroke) => Promise<{foul: string | null, arrived: boolean}>} check
 * @property {(foul: string | null) => void} warn
 * @property {(stroke: Stroke) => Promise<boolean>} finish Tells whether the curve was accepted.
 */

const ink = byId("ink");

/** Removes the trail. */
export function wipe() {
  ink.setAttribute("points", "");
  ink.setAttribute("class", "");
}

/**
 * @param {Point} onScreen
 * @returns {[number, number]}
 */
function onPaper(onScreen) {
  const { x, y } = camera.pointAt(onScreen);
  const within = (/** @type {number} */ value) => Math.round(camera.clamp(value, 4, camera.SIZE - 4) * 10) / 10;
  return [within(x), within(y)];
}

export class Pen {
  isLifted = false;
  isChecking = false;

  /**
   * @param {Point} start On the screen.
   * @param {number} reach How far an end may snap, in the drawing's units.
   * @param {Judge} judge
   */
  constructor(start, reach, judge) {
    this.judge = judge;
    this.tip = start;
    /** @type {Stroke} */
    this.stroke = { trail: [onPaper(start)], reach };
    wipe();
    if (camera.isZoomed()) this.pullAtEdges();
  }

  /** @param {Point[]} points On the screen. */
  move(points) {
    const { trail } = this.stroke;
    const step = STEP * camera.pixel();
    for (const point of points) {
      const [[x, y], [lastX, lastY]] = [onPaper(point), trail[trail.length - 1]];
      if (Math.hypot(x - lastX, y - lastY) >= step) trail.push([x, y]);
      this.tip = point;
    }
    ink.setAttribute("points", trail.join(" "));
    this.check();
  }

  async pullAtEdges() {
    /** @type {(at: number, low: number, high: number) => number} */
    const depth = (at, low, high) => camera.clamp((at - camera.clamp(at, low + EDGE, high - EDGE)) / EDGE, -1, 1);
    for (let before = performance.now(); !this.isLifted; ) {
      const now = await new Promise(requestAnimationFrame);
      const { left, right, top, bottom } = board.getBoundingClientRect();
      const [across, down] = [depth(this.tip.x, left, right), depth(this.tip.y, top, bottom)];
      const distance = PULL * camera.clamp(now - before, 0, 40);
      before = now;
      if (this.isLifted || !(across || down)) continue;
      camera.pan(across * distance, down * distance);
      this.move([this.tip]);
    }
  }

  /** Asks about the trail, one question at a time, until the answer is for all of it. */
  async check() {
    if (this.isChecking) return;
    this.isChecking = true;
    for (let checked = 0; checked < this.stroke.trail.length; ) {
      checked = this.stroke.trail.length;
      const { foul, arrived } = await this.judge.check(this.stroke);
      if (this.isLifted) return;
      ink.setAttribute("class", foul ? "foul" : arrived ? "arrived" : "");
      this.judge.warn(foul);
    }
    this.isChecking = false;
  }

  async finish() {
    this.isLifted = true;
    if (!(await this.judge.finish(this.stroke))) ink.setAttribute("class", "foul");
  }

  abandon() {
    this.isLifted = true;
    this.judge.warn(null);
    wipe();
  }
}
