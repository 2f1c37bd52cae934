// Keeps the server's document equal to the text area, and the two panes at the same place.

import { View } from "./assets/rillmark.js";
import { difference } from "./difference.js";
import { groupBlocks, markLongTables } from "./groups.js";

const [source, pane, problem] = ["source", "pane", "problem"].map((id) => document.getElementById(id));
const LINE_HEIGHT = parseFloat(getComputedStyle(source).lineHeight); // Lines do not wrap.
const PADDING = parseFloat(getComputedStyle(source).paddingTop);

export const view = new View(document.getElementById("preview"));
groupBlocks(view.element);
let key = null, sent = ""; // the server's document, and its text
let leader = source; // the pane that the other follows
let edited = false, scrolled = false, working = false;

class Refusal extends Error {}

async function ask(message) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch("document", { method: "POST", headers, body: JSON.stringify({ key, ...message }) });
  if (response.ok) return response.json();
  throw new (response.status === 422 ? Refusal : Error)(await response.text());
}

/** One request at a time keeps the edits in order. What is typed meanwhile goes as one edit. */
async function work() {
  if (working) return;
  working = true;
  while (edited || scrolled) {
    try {
      await (edited ? sendText() : alignPanes());
    } catch (error) {
      if (error instanceof Refusal) {
        problem.textContent = `The preview is behind: ${error.message}`;
        continue;
      }
      problem.textContent = "The preview has lost its server. Trying again…";
      await new Promise((done) => setTimeout(done, 500));
      // Nobody knows whether the edit arrived, so a new document takes the whole text.
      key = null;
      edited = true;
    }
  }
  working = false;
}

async function sendText() {
  edited = false;
  const text = source.value.toWellFormed();
  const answer = await ask(key ? { edit: difference(sent, text) } : { open: text });
  key ??= answer.key;
  sent = text;
  for (const frame of answer.frames) view.apply(frame);
  markLongTables(view.element);
  if (problem.textContent) problem.textContent = "";
  showChange();
}

function showChange() {
  const [id] = view.changed, place = view.rectOf(id), { top, bottom, height } = pane.getBoundingClientRect();
  if (place && (place.bottom < top || place.top > bottom - LINE_HEIGHT)) movePreview(id, height / 2);
}

/** Puts a block so far below the top of its pane. */
function movePreview(id, distance) {
  // The group of a block that is out of sight has only a guessed height, until it is scrolled to.
  const box = view.boxOf(id);
  (box.startContainer ?? box).scrollIntoView({ block: "nearest" });
  pane.scrollTop += inPreview(id) - distance;
}

const inPreview = (id) => view.rectOf(id).top - pane.getBoundingClientRect().top;

/** The block at the top of the leading pane gets the same height in the other. */
async function alignPanes() {
  scrolled = false;
  const from = leader, to = from === source ? pane : source;
  if (problem.textContent) return; // The lines of the two texts differ.
  if (from.scrollTop === 0) return void (to.scrollTop = 0);
  if (from.scrollTop + from.clientHeight >= from.scrollHeight - 1) return void (to.scrollTop = to.scrollHeight);
  const question = from === source ? { line: Math.floor(source.scrollTop / LINE_HEIGHT) + 1 } : { id: topBlock() };
  if (question.id === null) return;
  const { id, line } = await ask(question);
  if (!view.boxOf(id)) return;
  const inSource = PADDING + (line - 1) * LINE_HEIGHT - source.scrollTop;
  if (to === pane) movePreview(id, inSource);
  else source.scrollTop += inSource - inPreview(id);
}

/** A point between two items belongs to their whole list, so the smallest of a few blocks is taken. */
function topBlock() {
  const { left, top } = pane.getBoundingClientRect();
  const ids = [4, 16, 28, 40, 52].map((down) => view.idAt(document.elementFromPoint(left + 70, top + down)));
  const height = (id) => view.rectOf(id).height;
  return ids.filter(Boolean).sort((a, b) => height(a) - height(b))[0] ?? null;
}

function textChanged() {
  edited = true;
  work();
}

source.addEventListener("input", textChanged);
for (const side of [source, pane]) {
  for (const type of ["pointerdown", "wheel", "keydown", "input"]) side.addEventListener(type, () => (leader = side), { passive: true });
  side.addEventListener("scroll", () => {
    scrolled ||= side === leader;
    work();
  });
}

// The text outlasts a reload of this tab, as far as the browser has room for it.
addEventListener("pagehide", () => sessionStorage.setItem("text", source.value));
source.value = sessionStorage.getItem("text") ?? source.value;
sessionStorage.removeItem("text");
textChanged();
