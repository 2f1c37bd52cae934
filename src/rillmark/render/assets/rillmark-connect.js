// Feeds a view from server-sent events.

import { label } from "./rillmark-labels.js";
import { GapError } from "./rillmark-view.js";

/**
 * Feeds `view` until the text ends, and returns a function that stops it sooner.
 * `onstatus(status, message)` hears "waiting", "streaming" or "watching", "reconnecting", and last "done" or else the outcome.
 */
export function connect(view, url, { onstatus = () => {} } = {}) {
  let source, timer, asking, status, failure;
  let attempts = 0;
  const report = (next, message) => status === next || onstatus((status = next), message);
  const stop = () => {
    source.close();
    asking?.abort();
    clearTimeout(timer);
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
    stop();
    timer = setTimeout(open, Math.min(250 * 2 ** attempts++, 5000));
    report("reconnecting");
  };
  // An EventSource that gives up does not say why, so the server is asked once more.
  const askWhy = async () => {
    const { signal } = (asking = new AbortController());
    const response = await fetch(url, { signal, cache: "no-store", headers: { Accept: "text/event-stream" } }).catch(() => null);
    if (signal.aborted) return;
    if (!response || response.status >= 500) retry();
    else if (response.status !== 200) fail(label("The server answered with status {}.", response.status));
    else if (/^text\/event-stream/i.test(response.headers.get("Content-Type"))) retry();
    else fail(label("The server did not answer with an event stream."));
  };
  const receive = (event) => {
    try {
      const frame = JSON.parse(event.data);
      view.apply(frame);
      if (!("v" in frame)) attempts = 0;
    } catch (error) {
      return error instanceof GapError ? retry() : fail(error.message);
    }
    if (view.ended) finish();
    else if (view.isDocument) report("watching");
    else report(view.element.firstElementChild ? "streaming" : "waiting");
  };
  function open() {
    source = new EventSource(url);
    source.addEventListener("failure", (event) => (failure = JSON.parse(event.data).message));
    source.onmessage = receive;
    source.onerror = () => {
      if (failure !== undefined) finish();
      else if (source.readyState === EventSource.CLOSED) askWhy();
      else retry();
    };
  }
  open();
  return stop;
}
