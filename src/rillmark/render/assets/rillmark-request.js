// Requests to an answer's address. `EventSource` can send no body, and hides the response's status.

/** A hub's key travels in the body, since servers and proxies log addresses. `after` is the cursor of a poll. */
export function request(url, { method, after, signal }) {
  const address = new URL(url, document.baseURI);
  const key = address.searchParams.get("key")?.match(/^rillmark_.*/)?.[0];
  if (key) address.searchParams.delete("key");
  if (after) address.searchParams.set("after", after);
  method ??= key ? "POST" : "GET";
  return fetch(address, { method, body: key, signal, cache: "no-store", headers: { Accept: "text/event-stream" } });
}

/** The server-sent events of `response`. A comment gives one without `data`, as a sign of life. */
export async function* eventsOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "", event = {};
  for (let chunk; !(chunk = await reader.read()).done; ) {
    const lines = (rest + chunk.value).split(/\r\n|\n|\r(?!$)/);
    rest = lines.pop();
    for (const line of lines) {
      const [, name, value] = /^([^:]*):? ?(.*)/s.exec(line);
      if (name === "event") event.type = value;
      if (name === "data") event.data = "data" in event ? `${event.data}\n${value}` : value;
      if (line) continue;
      yield event;
      event = {};
    }
  }
}
