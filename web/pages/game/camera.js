// Which square of the drawing fills the board.

import { byId } from "../dom.js";

/** @import { Point } from "./api.js" */

/** The side of the whole drawing, and of the least part of it that can fill the board. */
export const SIZE = 1000;
const CLOSEST = SIZE / 8;
/** A curve that shows fewer screen pixels than this between its spots is hard to follow with a finger. */
const COMFORTABLE = 36;

/** @type {SVGSVGElement} */
const board = byId("board");
let frame = { x: 0, y: 0, side: SIZE };
/** Whether the page chose the present frame, and so may give it up. */
let isLent = false;

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.min(most, Math.max(least, value));

/** @type {(x: number, y: number, side: number) => void} */
function look(x, y, side) {
  frame = { x: clamp(x, 0, SIZE - side), y: clamp(y, 0, SIZE - side), side };
  isLent = false;
  board.setAttribute("viewBox", `${frame.x} ${frame.y} ${side} ${side}`);
  byId("fit").hidden = !isZoomed();
}

export const isZoomed = () => frame.side < SIZE;
export const fit = () => look(0, 0, SIZE);

/** The size of a screen pixel, in the drawing's units. */
export const pixel = () => frame.side / board.getBoundingClientRect().width;

/**
 * The point of the drawing that is at a point of the screen.
 * @param {Point} onScreen
 * @returns {Point}
 */
export function pointAt({ x, y }) {
  const { left, top } = board.getBoundingClientRect();
  return { x: frame.x + (x - left) * pixel(), y: frame.y + (y - top) * pixel() };
}

/**
 * @param {number} factor
 * @param {Point} fixed The point of the drawing that stays where it is.
 */
export function zoom(factor, fixed = { x: frame.x + frame.side / 2, y: frame.y + frame.side / 2 }) {
  const side = clamp(frame.side / factor, CLOSEST, SIZE);
  const ratio = side / frame.side;
  look(fixed.x - (fixed.x - frame.x) * ratio, fixed.y - (fixed.y - frame.y) * ratio, side);
}

/**
 * Moves the frame by some screen pixels.
 * @param {number} right
 * @param {number} down
 */
export const pan = (right, down) => look(frame.x + right * pixel(), frame.y + down * pixel(), frame.side);

/**
 * Brings a part of the drawing into view, clear of the edges, and zooms out only if it must.
 * @param {{x: number, y: number, width: number, height: number}} box
 */
export function reveal({ x, y, width, height }) {
  const side = clamp(Math.max(width, height) / 0.76, frame.side, SIZE);
  const margin = 0.12 * side;
  look(clamp(frame.x, x + width + margin - side, x - margin), clamp(frame.y, y + height + margin - side, y - margin), side);
}

/**
 * Reveals a curve, and if it is too small to follow, zooms in on it until `release`.
 * @param {DOMRect} box
 * @param {number} covered How much of it lies under its spots.
 */
export function dwellOn(box, covered) {
  const extent = Math.hypot(box.width, box.height);
  const shortfall = (COMFORTABLE * pixel()) / Math.max(extent - covered, extent / 4);
  const lends = shortfall > 1 && !isZoomed();
  if (shortfall > 1) zoom(shortfall, { x: box.x + box.width / 2, y: box.y + box.height / 2 });
  reveal(box);
  isLent = lends;
}

export function release() {
  if (isLent) fit();
}
