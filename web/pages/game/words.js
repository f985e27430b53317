// The server's facts as sentences.

/** @import { Explanation, Hint, Odds, Player, View } from "./api.js" */

/** @type {Record<string, string>} */
const VARIANTS = {
  sprouts: "Sprouts",
  "black-white": "Black-and-White",
  sprouts99: "Sprouts99",
  brussels: "Brussels",
  "brussels-optional": "Optional Brussels",
};

/** @type {(items: (string | number)[]) => string} */
export const listed = (items) => new Intl.ListFormat("en-GB").format(items.map(String));
/** @type {(text: string) => string} */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
/** @type {(player: Player) => Player} */
export const opponent = (player) => (player === "first" ? "second" : "first");
/** @type {(view: View) => string} */
export const spotWord = (view) => (view.crosses ? "stroke" : "spot");
/** @type {(value: number) => string} */
const star = (value) => `★${value}`;
/** @type {(count: number) => string} */
const spelt = (count) => ["no", "one", "two", "three", "four", "five", "six"][count] ?? String(count);

/** @param {View} view */
export const rulesName = ({ variant, max_degree, misere }) =>
  `${VARIANTS[variant]}${max_degree === 3 ? "" : `/${max_degree}`}${misere ? ", misère" : ""}`;

/**
 * @param {Player} player
 * @param {string | null} computer The side that the computer has, if any.
 */
export function nameOf(player, computer) {
  if (computer) return computer === player ? "the computer" : "you";
  return player === "first" ? "Player 1" : "Player 2";
}

/** @param {string} name */
export const wins = (name) => `${capital(name)} ${name === "you" ? "win" : "wins"}`;

/**
 * What the player to act has to do.
 * @param {View} view
 */
export function task(view) {
  const { draw, spot, bare } = view.may;
  if (view.winner) return `No move is left, and the last move ${view.misere ? "loses" : "wins"}.`;
  if (draw && spot) return "You may tap the dashed curve to add a spot there. Then draw your own.";
  if (bare) return `Tap your curve to put a ${spotWord(view)} there, or leave it without.`;
  if (spot && !view.mid_turn) return "You can draw only after adding a spot. Tap the dashed curve.";
  if (spot) return `Tap your curve where the new ${spotWord(view)} should go.`;
  if (!draw) return "";
  const loop = view.max_degree > 1 ? ", or a loop on one" : "";
  const curve = view.crosses ? "Draw a curve between two free ends." : `Draw a curve between two spots${loop}.`;
  return `${curve} The last move ${view.misere ? "loses" : "wins"}.`;
}

/** @param {View} view */
export function movesLeft({ lengths, winner }) {
  const { min_moves: fewest, max_moves: most, min_moves_exact, max_moves_exact } = lengths;
  if (winner) return "Game over";
  if (fewest === most) return `${counted(most, "move")} left`;
  return `${min_moves_exact ? "" : "≥"}${fewest} to ${max_moves_exact ? "" : "≤"}${most} moves left`;
}

/**
 * What there is in lands whose values add up to nothing, and why that loses for the player to move.
 * @param {number[]} values
 * @returns {[string, string]}
 */
function balanced(values) {
  const others = values.filter((value) => value > 0).sort((a, b) => a - b);
  const zeros = values.length - others.length;
  const games = `${spelt(others.length || zeros)} separate games`;
  if (values.length === 1) return ["a single game of value ★0", "Every move in it allows a winning reply."];
  if (!others.length) return [`${games}, each of value ★0`, "Whoever starts in one of them loses it: the other replies in the same game."];
  const rest = zeros ? `, and ${spelt(zeros)} of ★0, which ${zeros === 1 ? "changes" : "change"} nothing` : "";
  const stars = listed(others.map(star));
  if (others.length === 2) return [`${games} of equal value, ${stars}${rest}`, "After any move, a reply makes them equal again."];
  const arePaired = others.every((value, index) => value === others[index ^ 1]);
  return [`${games} whose values cancel ${arePaired ? "in pairs" : "as heaps do in Nim"}, ${stars}${rest}`, "After any move, a reply makes them cancel again."];
}

/**
 * What there is on a board, and what follows for the player to move.
 * @param {Explanation} explanation
 * @param {boolean} moverWins
 * @returns {[string, string]}
 */
function reasons({ values: all, pending, length }, moverWins) {
  const values = all.filter((value) => value !== null);
  const isValued = values.length > 0 && values.length === all.length;
  const total = values.reduce((sum, value) => sum ^ value, 0);
  if (length === 0) return ["no move", ""];
  if (length && !(isValued && values.length > 1)) {
    const last = length % 2 ? "Whoever moves next makes the last one." : "The last one falls to whoever moves second.";
    return [`exactly ${counted(length, "move")}, whatever is played`, length > 1 ? last : ""];
  }
  const games = all.length > 1 ? `${spelt(all.length)} separate games` : "a single game";
  if (!isValued) return [games, moverWins ? "Whoever moves next has a winning move." : "Every move from there allows a winning reply."];
  if (total === 0) {
    const [holdings, moral] = balanced(values);
    if (!pending) return [holdings, moral];
    return [holdings, moverWins ? "But adding the spot upsets that." : `${moral} That holds with or without a spot on the last curve.`];
  }
  const sum = values.length > 1 ? `, which add up to ${star(total)}` : "";
  return [`${games} of value ${listed(values.map(star))}${sum}`, "Whoever moves next can make that ★0, and win."];
}

/**
 * Why a move wins or loses, from the board that it leaves.
 * @param {Explanation} after
 * @param {boolean} isWinning
 */
export function consequence(after, isWinning) {
  const [holdings, moral] = reasons(after, !isWinning);
  return `This leaves ${holdings}. ${moral}`.trim();
}

/**
 * What a winning move leaves, without the moral.
 * @param {Explanation} after
 */
export const leavings = (after) => reasons(after, false)[0];

/**
 * Who wins from the present board, and why.
 * @param {View} view
 * @param {Explanation} explanation
 */
export function verdict(view, explanation) {
  const { winner } = explanation;
  if (!winner) return "The time ran out before it was clear who wins.";
  const [holdings, moral] = reasons(explanation, winner === view.to_act);
  return `${wins(nameOf(winner, view.computer))} with best play. The board holds ${holdings}. ${moral}`.trim();
}

/**
 * What a hint says to do, with no full stop.
 * @param {View} view
 * @param {Hint} hint
 */
export function steps(view, { spot_before: before, curve, spot_after: after }) {
  const word = spotWord(view);
  const [from, to] = curve?.ends ?? [];
  const inside = curve?.enclosed ?? [];
  const round = inside.length > 6 ? `${inside.length} ${view.crosses ? "crosses" : "spots"}` : listed(inside);
  const loop = `draw a loop on ${from}${round && ` round ${round}`}`;
  const join = `join ${from} to ${to}${round && `, closing off ${round}`}`;
  const parts = [
    before !== null && (before ? `add the ${word}` : `add no ${word}`),
    curve && (from === to ? loop : join),
    after !== null && (after ? `give it a ${word}` : `leave it without a ${word}`),
  ];
  return parts.filter(Boolean).join(", then ");
}

/** @param {Odds} replies */
function chances({ winning, moves }) {
  if (winning === moves) return "Every reply wins, though.";
  return `Only ${winning} of the ${moves} replies ${winning === 1 ? "wins" : "win"}.`;
}

/**
 * @param {View} view
 * @param {Hint} hint
 */
export function advice(view, hint) {
  const todo = steps(view, hint);
  if (hint.wins) return `To win, ${todo}. ${consequence(hint.after, true)}`;
  if (hint.wins === null) return `The time ran out before a win was found. You could ${todo}, but that has no proof.`;
  const lost = "Every move loses against best play.";
  if (!hint.replies) return `${lost} You could ${todo}.`;
  return `${lost} To make the win hard to find, ${todo}. ${chances(hint.replies)}`;
}
