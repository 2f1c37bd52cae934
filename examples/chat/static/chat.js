// <rillmark-answer> shows the answers. This sends questions, stops answers, and keeps the page in step.

const LABELS = {
  waiting: "Waiting",
  streaming: "Answering",
  reconnecting: "Reconnecting",
  truncated: "Cut off",
  stopped: "Stopped",
  failed: "Failed",
  gone: "No longer available",
};
const RUNNING = ["waiting", "streaming", "reconnecting"];

const byId = (id) => document.getElementById(id);
const form = document.querySelector("form"), box = form.elements.question;
const lastTurn = () => byId("turns").lastElementChild;
const lastAnswer = () => lastTurn()?.querySelector("rillmark-answer");
const otherTabs = new BroadcastChannel("chats");
const hasMouse = matchMedia("(pointer: fine)").matches;
let sending = false, updates = 0;

function showProblem(message) {
  Object.assign(byId("problem"), { textContent: message, hidden: !message });
}

/** Gives the response, or shows the problem and gives nothing. */
async function request(url, options) {
  const response = await fetch(url, options).catch(() => null);
  if (response?.ok) {
    showProblem("");
    otherTabs.postMessage("changed");
    return response;
  }
  const { detail } = (await response?.json().catch(() => null)) ?? {};
  if (!response) showProblem("The server cannot be reached.");
  else showProblem(typeof detail === "string" ? detail : `The server refused this (${response.status}).`);
}

async function ask(question) {
  if (!question.trim() || sending || RUNNING.includes(lastAnswer()?.status)) return false;
  sending = true;
  history.replaceState(history.state, "", form.action); // From here on, a reload finds this chat.
  const headers = { "Content-Type": "application/json" };
  const response = await request(form.action, { method: "POST", headers, body: JSON.stringify({ question }) });
  const html = await response?.text().catch(() => null);
  sending = false;
  if (!html) return refresh().then(() => false);
  update(html);
  scrollTo(0, document.documentElement.scrollHeight);
  return true;
}

async function refresh() {
  const number = ++updates;
  const html = await fetch(form.action).then((response) => response.ok && response.text()).catch(() => null);
  if (html && number === updates) update(html);
}

/** Takes what is new from the server's page, and leaves alone what the reader may be in the middle of. */
function update(html) {
  updates++;
  const fresh = new DOMParser().parseFromString(html, "text/html"), focused = document.activeElement;
  const root = document.documentElement, height = root.scrollHeight, atEnd = height - scrollY < 1.25 * innerHeight;
  document.title = fresh.title;
  const chats = fresh.getElementById("chats").innerHTML;
  if (chats !== byId("chats").innerHTML) byId("chats").innerHTML = chats;
  for (const turn of [...byId("turns").children]) if (!fresh.getElementById(turn.id)) turn.remove();
  for (const turn of [...fresh.getElementById("turns").children]) {
    const shown = byId(turn.id);
    if (!shown) byId("turns").append(turn);
    // The hub can only guess the end of an answer whose worker it has lost. The history knows.
    else if (turn.dataset.outcome === "complete" && shown.querySelector("[status=failed]")) shown.replaceWith(turn);
    else if (turn.dataset.outcome !== shown.dataset.outcome) {
      Object.assign(shown.dataset, turn.dataset);
      shown.lastElementChild.textContent = turn.lastElementChild.textContent;
    }
  }
  showStatus(focused);
  // An answer follows only its own text, and a notice under it would lie behind the box.
  if (atEnd && root.scrollHeight > height) scrollTo(0, root.scrollHeight);
}

function showStatus(focused = document.activeElement) {
  const status = lastAnswer()?.status ?? "", running = RUNNING.includes(status);
  byId("status").dataset.status = status;
  byId("status").textContent = LABELS[status] ?? "";
  // Stop has a place of its own, where the second half of a double click on Send does not land.
  byId("send").ariaDisabled = running;
  byId("stop").hidden = !running;
  byId("again").hidden = running || lastTurn()?.dataset.again !== "true";
  // On a phone, the box would bring up the keyboard.
  if (!focused.checkVisibility()) (hasMouse ? box : byId("send")).focus({ preventScroll: true });
}

function fitBox() {
  box.style.height = "auto";
  box.style.height = `${box.scrollHeight}px`;
}

showStatus();
byId("turns").addEventListener("status", ({ target }) => {
  showStatus();
  if (!target.hasAttribute("src") || RUNNING.includes(target.status)) return;
  showProblem(""); // That it still runs, or could not be stopped, is no longer true.
  refresh();
});
// The chat may also have gone on in another browser, or while this one was offline.
otherTabs.addEventListener("message", refresh);
for (const type of ["focus", "online"]) addEventListener(type, refresh);
document.addEventListener("visibilitychange", () => document.hidden || refresh());

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const question = box.value;
  if ((await ask(question.trim())) && box.value.startsWith(question)) box.value = box.value.slice(question.length);
  fitBox();
});
box.addEventListener("input", fitBox);
box.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  form.requestSubmit();
});
byId("stop").addEventListener("click", async () => showProblem((await lastAnswer().stop()) ? "" : "The answer could not be stopped."));
byId("again").addEventListener("click", () => ask(lastTurn().querySelector(".question").textContent));
byId("suggestions").addEventListener("click", ({ target }) => target.matches("button") && ask(target.textContent));

byId("chats").addEventListener("click", async ({ target }) => {
  const item = target.closest("button")?.closest("li"), link = item?.querySelector("a");
  if (!link || !confirm(`Delete “${link.textContent}”?`) || !(await request(link.href, { method: "DELETE" }))) return;
  if (link.href === form.action) location.replace("/");
  else refresh();
});

// A chat opens at its end. After a reload, the browser keeps the reader's place.
if (performance.getEntriesByType("navigation")[0]?.type === "navigate") scrollTo(0, document.documentElement.scrollHeight);
if (hasMouse) box.focus({ preventScroll: true });
