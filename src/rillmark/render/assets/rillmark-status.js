// Shows what a view is waiting for, with a running clock, and its state and notes. See docs/checks.md.

import { label } from "./rillmark-labels.js";

const LABELS = {
  "state:draft": "Draft",
  "state:refined": "Refined",
  "wait:answer": "Waiting for the answer",
  "wait:repair": "Repairing",
  "wait:draft": "Waiting for a draft",
  "wait:refine": "Refining",
  "note:draft-skipped": "No draft",
  "note:draft-partial": "Partial draft",
  "note:refine-failed": "Refining failed",
  "note:repair-rejected": "Kept the first answer",
};

/** Takes over `element`, which stays hidden until there is something to say. Returns a function that stops it. */
export function showStatus(view, element, { labels = {} } = {}) {
  const messages = document.createElement("span"), clock = document.createElement("span");
  messages.role = "status";
  clock.role = "timer"; // Unlike a status, it is not read aloud at each change.
  element.classList.add("rillmark-status");
  element.replaceChildren(messages, clock);
  element.hidden = true;
  let shown, timer;

  const item = ([kind, name, detail]) => {
    const span = document.createElement("span"), key = `${kind}:${name}`;
    span.dataset[kind] = name;
    span.textContent = (labels[key] ?? label(LABELS[key] ?? name)) + (detail ? `: ${detail}` : "");
    return span;
  };
  const draw = (wait) => {
    // The document itself says how it ended.
    const items = view.notes.filter(({ code }) => code !== view.outcome).map(({ code, message }) => ["note", code, message]);
    if (view.state) items.unshift(["state", view.state.name]);
    if (wait) items.push(["wait", wait.stage]);
    // It never hides again, which would move the text below it.
    if (items.length && element.hidden) element.hidden = false;
    if (shown !== (shown = JSON.stringify(items))) messages.replaceChildren(...items.map(item));
    clearTimeout(timer);
    const time = wait ? duration(performance.now() - wait.since) : "";
    if (clock.textContent !== time) clock.textContent = time;
    if (wait) timer = setTimeout(draw, 100, wait);
  };
  const changed = () => draw(view.ended ? null : view.wait);
  view.addEventListener("change", changed);
  changed();
  return () => {
    view.removeEventListener("change", changed);
    draw(null);
  };
}

function duration(milliseconds) {
  const seconds = Math.floor(milliseconds / 100) / 10;
  return seconds < 60 ? label("{} s", seconds.toFixed(1)) : label("{} min {} s", Math.floor(seconds / 60), Math.floor(seconds % 60));
}
