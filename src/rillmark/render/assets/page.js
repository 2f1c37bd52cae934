import { View, connect, follow, label } from "./rillmark.js";
import { focusOn } from "./rillmark-dom.js";
import { showStatus } from "./rillmark-status.js";

const LABELS = {
  waiting: "Waiting",
  streaming: "Streaming",
  watching: "Watching",
  reconnecting: "Reconnecting",
  done: "Done",
  truncated: "Cut off",
  stopped: "Stopped",
  failed: "Failed",
  gone: "No longer available",
};
const byId = (id) => document.getElementById(id);

byId("status").textContent = label("Connecting");
byId("latest").ariaLabel = label("Scroll to the end");

export const view = new View(byId("answer"));
follow(view);
const stopClock = showStatus(view, byId("stage"));
connect(view, "events", {
  onstatus(status, message) {
    document.body.dataset.status = status;
    byId("status").textContent = label(view.isDocument && status === "done" ? "No longer watching" : LABELS[status]);
    byId("stage").classList.toggle("watched", view.isDocument);
    view.element.classList.toggle("rillmark-reflow", view.isDocument); // People wrap the lines of their files.
    if (status !== "failed") return;
    stopClock();
    // The text's last line says that it failed. This adds the reason, if there is one.
    const said = view.element.querySelector(":scope > .outcome")?.textContent;
    if (message !== said) Object.assign(byId("failure"), { textContent: message, hidden: false });
  },
});

// An edit comes into view, unless some of it is in sight.
view.addEventListener("change", () => {
  const places = view.changed.slice(0, 500).map((id) => view.rectOf(id)).filter(Boolean);
  const inSight = ({ top, bottom }) => bottom > document.querySelector("header").offsetHeight && top < innerHeight;
  if (places.length && !places.some(inSight)) scrollBy(0, places[0].top - innerHeight / 3);
});

const showLatest = (entries) => (byId("latest").hidden = entries.at(-1).isIntersecting);
new IntersectionObserver(showLatest, { rootMargin: "120px" }).observe(byId("end"));
byId("latest").addEventListener("click", () => {
  byId("end").scrollIntoView();
  focusOn(byId("end")); // The button is about to hide.
});

// A link opens beside the stream, not in place of it.
view.element.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]:not([href^='#'])");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  open(link.href, "_blank", "noreferrer");
});
