// Feeds a view from server-sent events.

import { parse } from "./rillmark-dom.js";
import { label } from "./rillmark-labels.js";
import { eventsOf, request } from "./rillmark-request.js";
import { queueForSeat } from "./rillmark-seats.js";
import { GapError } from "./rillmark-view.js";

const POLL = 150; // milliseconds between the polls of an answer without a seat
const SILENCE = 40_000; // A hub sends something every 15 seconds, so a connection this quiet is dead.

/**
 * Feeds `view` until the text ends, and returns a function that stops it sooner.
 * `onstatus(status, message)` hears "waiting", "streaming" or "watching", "reconnecting", and last "done" or else the outcome.
 * `storedUrl` gives the answer's HTML, once the server at `url` no longer has it.
 */
export function connect(view, url, { onstatus = () => {}, storedUrl = null } = {}) {
  let connection, timer, status, failure;
  let attempts = 0, polling = false;
  let cursor = null; // Only a hub gives one. Another server might ask its model again for each poll.
  const seat = queueForSeat(url, () => mustYield() && open());
  const mustYield = () => cursor && !polling && seat.isTaken();
  const report = (next, message) => {
    try {
      if (status !== next) onstatus((status = next), message);
    } catch (error) {
      reportError(error); // It is no reason to reconnect.
    }
  };
  const later = (action, delay) => {
    clearTimeout(timer);
    timer = setTimeout(action, delay);
  };
  const hangUp = () => {
    connection?.abort();
    clearTimeout(timer);
  };
  const stop = () => {
    hangUp();
    seat.leave();
  };
  const finish = () => {
    stop();
    view.breakOff("failed", label(view.element.firstElementChild ? "The answer failed before its end." : "The answer could not be loaded."));
    const note = view.notes.find(({ code }) => code === view.outcome);
    report(note?.code ?? (failure === undefined ? "done" : "failed"), failure ?? note?.message);
  };
  const fail = (message) => {
    failure ??= message;
    finish();
  };
  const retry = () => {
    if (failure !== undefined) return finish();
    hangUp();
    cursor &&= "0"; // which asks for a snapshot
    later(open, Math.min(250 * 2 ** attempts++, 5000));
    report("reconnecting");
  };
  const receive = ({ type, data }) => {
    if (type === "failure") failure = JSON.parse(data).message;
    if (!data || (type && type !== "message")) return;
    try {
      const frame = JSON.parse(data);
      view.apply(frame);
      if (!("v" in frame)) attempts = 0;
    } catch (error) {
      return error instanceof GapError ? retry() : fail(error.message);
    }
    if (view.ended) finish();
    else if (view.isDocument) report("watching");
    else report(view.element.firstElementChild ? "streaming" : "waiting");
  };
  const recover = async (signal) => {
    const response = storedUrl && (await fetch(storedUrl, { signal, cache: "no-store" }));
    if (response?.status >= 500) return retry();
    // A redirect may well have led to a login page.
    if (response?.status === 200 && !response.redirected) view.apply(wholeAnswer(await response.text()));
    view.breakOff("gone", label(view.element.firstElementChild ? "The rest of this answer is no longer available." : "This answer is no longer available."));
    finish();
  };
  const read = async (signal) => {
    const response = await request(url, { signal, after: polling && cursor });
    if (response.status >= 500) return retry();
    if ([404, 410].includes(response.status)) return recover(signal);
    if (response.status !== 200) return fail(label("The server answered with status {}.", response.status));
    if (!/^text\/event-stream/i.test(response.headers.get("Content-Type"))) return fail(label("The server did not answer with an event stream."));
    cursor = response.headers.get("Rillmark-Cursor");
    if (mustYield()) return open();
    for await (const event of eventsOf(response)) {
      if (signal.aborted) return;
      if (cursor) later(retry, SILENCE);
      receive(event);
    }
    if (signal.aborted) return;
    if (polling) later(open, POLL);
    else retry();
  };
  function open() {
    hangUp();
    const { signal } = (connection = new AbortController());
    polling = Boolean(cursor) && seat.isTaken();
    if (cursor) later(retry, SILENCE);
    read(signal).catch(() => signal.aborted || retry());
  }
  open();
  return stop;
}

/** Stored HTML as a frame, which keeps the reader's selection and folds. */
function wholeAnswer(html) {
  const note = [...parse(html).children].find((block) => block.matches(".outcome:not([data-outcome=complete])"));
  const notes = note ? [["note", note.dataset.outcome, note.textContent]] : [];
  return { v: 1, seq: 1, ops: [["html", 1, 0, html], ...notes, ["end"]] };
}
