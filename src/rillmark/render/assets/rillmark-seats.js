// Over HTTP/1.1, all tabs share six connections to a host, and a live answer holds one.
// So only the newest answers have a seat. The others poll, which leaves room for Stop and the page's own requests.

const SEATS = 4;

/** Joins the answers that this browser reads from the host of `url`. `onchange` is called when others come or go. */
export function queueForSeat(url, onchange) {
  const { origin } = new URL(url, document.baseURI), [page] = performance.getEntriesByType("navigation");
  const unlimited = origin === location.origin && /^h[23]/.test(page?.nextHopProtocol);
  // Unlike a lock, a channel needs no secure context. It also reaches the other answers of this tab.
  const channel = new BroadcastChannel(`rillmark seats ${origin}`), listening = new AbortController();
  const rank = `${Date.now()} ${Math.random()}`, newer = new Set();
  const say = (word) => listening.signal.aborted || channel.postMessage([word, rank]);

  channel.onmessage = ({ data: [word, other] }) => {
    if (other < rank) return word === "hello" && say("here");
    if (word === "bye") newer.delete(other);
    else newer.add(other);
    onchange();
  };
  addEventListener("pagehide", () => say("bye"), { signal: listening.signal });
  addEventListener("pageshow", () => say("hello"), { signal: listening.signal });
  say("hello");
  return {
    isTaken: () => !unlimited && newer.size >= SEATS,
    leave() {
      say("bye");
      listening.abort();
      channel.close();
    },
  };
}
