// The picture: the server's markup, and the marks that the page lays over it.

import { byId, pause, svg } from "../dom.js";
import * as camera from "./camera.js";

/** @import { Point, View } from "./api.js" */

const FRAME_MS = 25;
const GROW_MS = 450;

/** @type {SVGSVGElement} */
export const board = byId("board");
const drawing = byId("drawing");

export const isStill = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** Counts calls of `show`, so that a later one cuts short an earlier one's animation. */
let showings = 0;

/**
 * Plays a view's frames and ends on its picture, with any hint.
 * @param {View} view
 * @param {boolean} byHand Whether the player drew the new curve, and so has seen it grow.
 */
export async function show(view, byHand) {
  const showing = ++showings;
  board.classList.remove("offering");
  camera.release();
  clearMarks();
  showPlayed(null, false);
  for (const frame of view.frames) {
    const grows = frame.new_curve && !byHand;
    drawing.classList.toggle("growing", grows);
    drawing.innerHTML = frame.svg;
    if (grows) camera.reveal(drawing.querySelector(".latest").getBBox());
    await pause(grows ? GROW_MS : FRAME_MS);
    if (showing !== showings) return;
  }
  drawing.classList.remove("growing");
  drawing.innerHTML = view.svg;
  board.classList.toggle("offering", view.may.spot);
  showHint(view);
  if (view.hint?.curve) camera.dwellOn(byId("suggestion").getBBox(), view.spot_radius * (view.crosses ? 1.2 : 2.4));
}

export function clearMarks() {
  for (const id of ["lands", "sprouts", "rings"]) byId(id).replaceChildren();
  suggest("");
}

/** @param {View} view */
export function showHint(view) {
  if (!view.hint) return;
  suggest(view.hint.curve?.path ?? "");
  showLands(view.hint.after.lands);
  circle("sprouts", view.hint.spots, 0.6 * view.spot_radius);
}

/** @param {string} markup */
export function showLands(markup) {
  byId("lands").innerHTML = markup;
}

/** @param {string} path The data of a curve that is not yet a move, or nothing. */
export function suggest(path) {
  byId("suggestion").setAttribute("d", path);
}

/**
 * @param {string | null} path The data of the curve that was played next.
 * @param {boolean} isMistake
 */
export function showPlayed(path, isMistake) {
  byId("played").setAttribute("d", path ?? "");
  byId("played").classList.toggle("mistake", isMistake);
}

/**
 * @param {"sprouts" | "rings" | "cursor"} layer
 * @param {Point[]} centres
 * @param {number} r
 */
export function circle(layer, centres, r) {
  byId(layer).replaceChildren(...centres.map(({ x, y }) => svg("circle", { cx: x, cy: y, r })));
}

/**
 * The radius of a ring round a spot or a free end.
 * @param {View} view
 */
export const ringRadius = (view) => view.spot_radius * (view.crosses ? 0.8 : 1.9);

/**
 * How far a point is from the latest curve.
 * @param {Point} point
 */
export function distanceToLatest({ x, y }) {
  const path = drawing.querySelector(".latest");
  const length = path.getTotalLength();
  const samples = Array.from({ length: 101 }, (_, step) => path.getPointAtLength((length * step) / 100));
  return Math.min(...samples.map((sample) => Math.hypot(sample.x - x, sample.y - y)));
}
