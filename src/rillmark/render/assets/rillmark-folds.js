// Opens reasoning while it streams and folds it when the answer starts, but never under the reader.

import { UNFINISHED_REASONING, within } from "./rillmark-dom.js";
import { isFollowing } from "./rillmark-follow.js";
import { isSelectedIn } from "./rillmark-selection.js";

const isUnfinishedReasoning = (details) => details.matches(UNFINISHED_REASONING);

export class Folds {
  #view;
  #known = new WeakSet();
  #added = new Set();
  #thinking = new Set(); // opened by the view, which will fold them
  #chosen = new WeakSet(); // opened or folded by the reader
  #before = [];

  constructor(view) {
    this.#view = view;
  }

  add(element) {
    for (const details of within(element, "details")) if (!this.#known.has(details)) this.#added.add(details);
  }

  /** A snapshot makes new elements, which take over from the old ones in their order. */
  remember() {
    this.#before = [...this.#view.element.querySelectorAll("details")].map((details) => ({
      open: details.open,
      kind: details.className,
      chosen: this.#chosen.has(details) || isSelectedIn(details),
      thinking: this.#thinking.has(details),
    }));
  }

  update(fresh) {
    [...this.#added].forEach((details, index) => this.#start(details, fresh ? this.#before[index] : null));
    this.#added.clear();
    for (const details of this.#thinking) {
      if (details.parentNode && !details.nextElementSibling) continue;
      this.#thinking.delete(details);
      if (details.isConnected && !isUnfinishedReasoning(details)) this.#fold(details);
    }
  }

  #start(details, before) {
    this.#known.add(details);
    if (before?.kind !== details.className) before = null;
    const mayOpen = !this.#view.isDocument && details.matches(".reasoning");
    const thinking = mayOpen && (!details.nextElementSibling || before?.thinking);
    if (before?.chosen) this.#chosen.add(details);
    else if (thinking) this.#thinking.add(details);
    details.open = this.#thinking.has(details) || (before?.open ?? (details.open || (mayOpen && isUnfinishedReasoning(details))));
    details.querySelector("summary")?.addEventListener("click", () => {
      this.#chosen.add(details);
      this.#thinking.delete(details);
    });
  }

  #fold(details) {
    if (isSelectedIn(details) || details.matches(":focus-within")) return;
    const following = isFollowing(this.#view);
    if (following !== undefined) return void (details.open = !following);
    // Nothing scrolls for this reader, who is still in the reasoning if it runs out of the window.
    requestAnimationFrame(() => {
      const { top, bottom } = details.getBoundingClientRect();
      if (top > innerHeight || bottom <= innerHeight) details.open = false;
    });
  }
}
