// The words and buttons beside the board. What they say is up to the game's mode.

import { byId, html } from "../dom.js";
import { reasonFor } from "../http.js";

/**
 * @typedef {object} Button
 * @property {string} label
 * @property {() => unknown} run
 * @property {string} [name] What a screen reader says, if not the label.
 * @property {string} [key]
 * @property {boolean} [main] Whether Enter presses it.
 * @property {boolean} [disabled]
 * @property {boolean} [current]
 * @property {string} [look] A class.
 */

/** How many things the page is waiting for. */
let waits = 0;

export const isBusy = () => waits > 0;

/**
 * Marks the page as busy during some work, and shows the reason if it fails.
 * @param {() => unknown} work
 * @returns {Promise<boolean>} Whether it succeeded.
 */
export async function during(work) {
  document.body.setAttribute("aria-busy", String(++waits > 0));
  try {
    await work();
    return true;
  } catch (error) {
    say(reasonFor(error), "error");
    return false;
  } finally {
    document.body.setAttribute("aria-busy", String(--waits > 0));
  }
}

/**
 * @param {string} status
 * @param {string} detail
 * @param {"good" | "bad" | ""} mood
 */
export function headline(status, detail, mood = "") {
  byId("status").textContent = status;
  byId("status").className = mood;
  byId("detail").textContent = byId("detail").title = detail;
}

/** @param {string} text */
export function prompt(text) {
  byId("prompt").textContent = text;
  byId("words").scrollTop = 0;
  say("");
}

/**
 * Shows a sentence in place of the prompt, or with no text brings the prompt back.
 * @param {string} text
 * @param {"error" | "warning" | ""} kind
 */
export function say(text, kind = "") {
  byId("message").textContent = text;
  byId("message").className = kind;
}

/** @param {Button} button */
function made({ label, run, name, key, main, disabled, current, look }) {
  const attributes = {
    type: "button",
    class: main ? "main" : (look ?? ""),
    ...(name && { "aria-label": name }),
    ...(key && { "aria-keyshortcuts": key, title: `Key: ${key}` }),
    ...(disabled && { disabled: "" }),
    ...(current && { "aria-current": "true" }),
  };
  const button = html("button", attributes, label);
  button.addEventListener("click", () => during(run));
  return button;
}

/**
 * The focus stays on a button that is still there, and otherwise goes to the board.
 * @param {HTMLElement} row
 * @param {(Button | false | null)[]} buttons
 */
function fill(row, buttons) {
  const focused = row.contains(document.activeElement) && document.activeElement?.textContent;
  const elements = buttons.filter((button) => !!button).map(made);
  row.replaceChildren(...elements);
  if (focused) (elements.find((button) => button.textContent === focused && button.matches(":enabled")) ?? byId("board")).focus();
}

/** @param {(Button | false | null)[]} buttons */
export const offer = (buttons) => fill(byId("actions"), buttons);

/**
 * Fills the row of moves or grades.
 * @param {Button[]} buttons
 * @param {boolean} isOptional Whether a small screen can do without it.
 */
export function list(buttons, isOptional = false) {
  const strip = byId("strip");
  fill(strip, buttons);
  strip.classList.toggle("optional", isOptional);
  (strip.querySelector("[aria-current]") ?? strip.lastChild)?.scrollIntoView({ block: "nearest", inline: "center" });
}
