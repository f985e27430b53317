// The dialogs: a new game, sharing and pasting, and the help.

import { byId } from "../dom.js";
import { reasonFor } from "../http.js";
import * as dock from "./dock.js";
import * as link from "./link.js";

/** @import { Players, Setup, View } from "./api.js" */
/** @import { Modes } from "./main.js" */
/** @import { Table } from "./table.js" */

/** @returns {Players} */
export const players = () => ({ computer: byId("computer").value || null, level: byId("level").value });

/** @returns {Setup} */
function setup() {
  const [variant, degree] = byId("variant").value.split("/");
  const misere = byId("ending").value === "misere";
  return { ...players(), variant, misere, max_degree: Number(degree), spots: Number(byId("spots").value) };
}

/**
 * Sets the form to a game that is being played.
 * @param {View} view
 */
export function adopt(view) {
  byId("variant").value = `${view.variant}/${view.max_degree}`;
  byId("ending").value = view.misere ? "misere" : "normal";
  byId("computer").value = view.computer ?? "";
  byId("level").value = view.level;
  const spots = Number.parseInt(view.record, 10);
  if (spots <= Number(byId("spots").max)) byId("spots").value = spots;
}

/**
 * @param {string} text
 * @param {"error" | ""} kind
 */
function note(text, kind = "") {
  byId("record-note").textContent = text;
  byId("record-note").className = kind;
}

/** @param {Table} table */
function fillRecord({ view, mode }) {
  const { tried, ...fields } = mode.address(view);
  byId("link").value = link.to(tried ? { game: tried } : fields);
  byId("record").value = view.record;
  byId("position").textContent = view.position;
  byId("save").href = `api/games/${view.id}/drawing.svg`;
}

async function copyLink() {
  byId("link").select();
  try {
    await navigator.clipboard.writeText(byId("link").value);
    note("The link is on the clipboard.");
  } catch {
    note("The browser does not let this page copy. The link is selected for you to copy.");
  }
}

function close() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  byId("board").focus();
}

/**
 * @param {Table} table
 * @param {Modes} modes
 */
export function listen(table, modes) {
  const andClose = (/** @type {() => unknown} */ work) => () => {
    close();
    dock.during(work);
  };
  const clicks = {
    "open-setup": () => byId("setup-dialog").showModal(),
    "open-help": () => byId("help-dialog").showModal(),
    "open-record": () => {
      fillRecord(table);
      note("");
      byId("record-dialog").showModal();
    },
    "open-puzzle": andClose(() => modes.puzzle(null)),
    "start-lesson": andClose(() => modes.lesson(0)),
    "change-players": andClose(() => modes.playOn(players().computer, players().level)),
    "copy-link": copyLink,
  };
  for (const [id, handler] of Object.entries(clicks)) byId(id).addEventListener("click", handler);
  for (const button of document.querySelectorAll(".close")) button.addEventListener("click", close);
  table.addEventListener("view", () => byId("record-dialog").open || fillRecord(table));

  byId("setup").addEventListener("submit", (/** @type {Event} */ event) => {
    event.preventDefault();
    andClose(() => modes.play(setup()))();
  });
  byId("load").addEventListener("submit", (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    // A pasted game is there to be looked at, so the computer waits until it is given a side.
    const pasted = { ...setup(), text: byId("record").value, computer: null };
    const load = event.submitter?.getAttribute("value") === "review" ? modes.reviewText(pasted, null) : modes.play(pasted);
    const loaded = () => {
      close();
      fillRecord(table);
    };
    dock.during(() => load.then(loaded, (error) => note(reasonFor(error), "error")));
  });
}
