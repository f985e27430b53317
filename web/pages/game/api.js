// The game's routes. The server holds the rules; the page only reports what the player did.

import { request } from "../http.js";

/**
 * @typedef {"first" | "second"} Player
 * @typedef {{x: number, y: number}} Point
 * @typedef {{vertex: number, name: string, at: Point, partners: number[]}} End
 * @typedef {{svg: string, new_curve: boolean}} Frame
 * @typedef {{trail: [number, number][], reach: number}} Stroke
 * @typedef {{from: number, to: number, way: number, enclosed: number[]}} Pick
 * @typedef {{anchor: number, vertices: number[], words: string}} Group
 * @typedef {{words: string, groups: Group[]}} Way
 * @typedef {{computer: string | null, level: string}} Players
 * @typedef {{variant?: string, misere?: boolean, max_degree?: number}} Rules
 * @typedef {Partial<Players> & Rules & {text?: string, spots?: number, puzzle?: {grade: string, seed: number}}} Setup
 * @typedef {{action: string} & Record<string, unknown>} Action
 * @typedef {{winning: number, moves: number}} Odds
 * @typedef {Odds & {grade: string | null}} Rating
 * @typedef {{moves: string[], winners: (Player | null)[]}} Judgement
 */

/**
 * @typedef {object} Explanation
 * @property {Player | null} winner
 * @property {(number | null)[]} values The nimber of each land.
 * @property {string} lands Their markup.
 * @property {boolean} pending Whether the last curve may still get a spot.
 * @property {number | null} length The number of moves left, if no play changes it.
 * @property {string} position
 */

/**
 * @typedef {object} Hint
 * @property {boolean | null} wins
 * @property {boolean | null} spot_before
 * @property {{text: string, ends: [string, string], enclosed: number[], path: string} | null} curve
 * @property {boolean | null} spot_after
 * @property {Point[]} spots
 * @property {Odds | null} replies
 * @property {Explanation} after
 */

/**
 * @typedef {object} View
 * @property {string} id
 * @property {number} version
 * @property {string} variant
 * @property {boolean} misere
 * @property {number} max_degree
 * @property {boolean} crosses
 * @property {Player | null} computer
 * @property {string} level
 * @property {Player} to_act
 * @property {number} turns How many turns are finished.
 * @property {boolean} mid_turn Whether the player to act has drawn a curve, and has its spot to decide.
 * @property {boolean} computers_turn
 * @property {Player | null} winner
 * @property {boolean} guessed Whether the computer has just moved without a proof.
 * @property {Record<"draw" | "spot" | "bare" | "undo" | "redo", boolean>} may
 * @property {End[]} ends
 * @property {{min_moves: number, max_moves: number, min_moves_exact: boolean, max_moves_exact: boolean}} lengths
 * @property {string} record
 * @property {string[]} moves
 * @property {string} position
 * @property {number} spot_radius
 * @property {string} svg
 * @property {Frame[]} frames The stages that led to this view.
 * @property {Hint | null} hint
 * @property {string | null} played In a review, the path data of the curve that came next.
 */

/** @param {string} path */
const get = async (path) => (await request(path)).json();

/**
 * @param {string} path
 * @param {unknown} body
 */
async function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  return (await request(path, { method: "POST", headers, body: JSON.stringify(body) })).json();
}

/** @type {(setup: Setup) => Promise<View>} */
export const create = (setup) => post("api/games", setup);

/** @type {(id: string) => Promise<View>} */
export const find = (id) => get(`api/games/${encodeURIComponent(id)}`);

/** @type {(view: View, action: Action) => Promise<View>} */
export const act = (view, action) => post(`api/games/${view.id}`, { version: view.version, ...action });

/** @type {(view: View, stroke: Stroke) => Promise<{foul: string | null, arrived: boolean}>} */
export const check = (view, stroke) => post(`api/games/${view.id}/check`, stroke);

/** @type {(view: View, pick: Pick) => Promise<{ways: Way[], path: string}>} */
export const preview = (view, pick) => post(`api/games/${view.id}/preview`, pick);

/** @type {(view: View) => Promise<Explanation>} */
export const explain = (view) => get(`api/games/${view.id}/explanation`);

/** @type {(view: View) => Promise<Rating>} */
export const rate = (view) => get(`api/games/${view.id}/rating`);

/** @type {(view: View) => Promise<Judgement>} */
export const review = (view) => get(`api/games/${view.id}/review`);
