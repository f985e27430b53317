// The table of results, beside the published record.

import { byId, html } from "../dom.js";
import { request } from "../http.js";
import { rulesName, stateOf, targetSummary } from "./format.js";

/** @import { Target } from "./api.js" */

const LEAST_COLUMNS = 54;
const LETTERS = { win: "W", loss: "L", unknown: "" };

const lines = (await (await request("dashboard/published.tsv")).text()).split("\n");
const record = new Map(lines.map((line) => line.split("\t")).map(([n, ...outcomes]) => [Number(n), outcomes]));

/**
 * By rule set, the published outcome for n spots, if there is one.
 * @type {Record<string, (n: number) => string | undefined>}
 */
const PUBLISHED = {
  sprouts: (n) => record.get(n)?.[0],
  "sprouts misère": (n) => record.get(n)?.[1],
  brussels: (n) => (n % 2 ? "W" : "L"),
  "brussels misère": (n) => (n % 2 ? "L" : "W"),
};

/** @param {Target} target */
function button(target) {
  const ours = LETTERS[target.outcome];
  const theirs = target.n && PUBLISHED[rulesName(target)]?.(target.n);
  const state = ours && theirs && ours !== theirs ? "failed" : stateOf(target);
  return html("button", { class: state, value: target.id }, target.position ?? (state === "cancelled" ? "×" : ours));
}

/**
 * @param {string} name
 * @param {number[]} columns
 * @param {Target[]} targets
 */
function rows(name, columns, targets) {
  const own = new Map(targets.filter((target) => rulesName(target) === name).map((target) => [target.n, target]));
  const cells = columns.map((n) => own.get(n)).map((target) => html("td", {}, target ? button(target) : "·"));
  const ours = html("tr", {}, html("th", { scope: "row" }, name), ...cells);
  if (!PUBLISHED[name]) return [ours];
  const theirs = columns.map((n) => html("td", {}, PUBLISHED[name](n) ?? ""));
  return [ours, html("tr", { class: "published" }, html("th", { scope: "row" }, "published"), ...theirs)];
}

/** What the table was last built from. It is left alone until that changes, to keep the focus. */
let built = "";

/**
 * @param {Target[]} targets
 * @param {number | undefined} chosen The id of the target whose proof is open.
 */
export function renderGrid(targets, chosen) {
  const looks = targets.map((target) => `${target.id} ${stateOf(target)} ${target.outcome}`).sort().join();
  if (looks !== built || !byId("grid").hasChildNodes()) {
    built = looks;
    const starts = targets.filter((target) => target.n);
    const length = Math.max(LEAST_COLUMNS, ...starts.map((target) => Number(target.n) + 6));
    const columns = Array.from({ length }, (_, index) => index + 1);
    const names = new Set(["sprouts", "sprouts misère", ...starts.map(rulesName).sort()]);
    const head = html("tr", {}, html("td"), ...columns.map((n) => html("th", { scope: "col" }, String(n))));
    byId("grid").replaceChildren(head, ...[...names].flatMap((name) => rows(name, columns, starts)));
    byId("positions").replaceChildren(...targets.filter((target) => !target.n).slice(0, 40).map(button));
  }
  const known = new Map(targets.map((target) => [String(target.id), target]));
  for (const cell of document.querySelectorAll("#grid button, #positions button")) {
    const target = known.get(cell.getAttribute("value") ?? "");
    for (const name of ["title", "aria-label"]) cell.setAttribute(name, target ? targetSummary(target) : "");
    cell.setAttribute("aria-pressed", String(target?.id === chosen));
  }
}
