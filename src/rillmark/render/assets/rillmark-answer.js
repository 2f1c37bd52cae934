// Defines <rillmark-answer>, for a live answer or a stored one. See docs/web.md.

import { connect } from "./rillmark-connect.js";
import { focusOn } from "./rillmark-dom.js";
import { enhance, undecorate } from "./rillmark-enhance.js";
import { followWithin } from "./rillmark-follow.js";
import { label } from "./rillmark-labels.js";
import { keepPlace, restorePlace } from "./rillmark-place.js";
import { request } from "./rillmark-request.js";
import { View } from "./rillmark-view.js";

const ENDINGS = ["done", "truncated", "stopped", "failed", "gone"];

// A server that renders React imports this module too, and has no elements.
export class RillmarkAnswer extends (globalThis.HTMLElement ?? Object) {
  static observedAttributes = ["src", "follow"];

  #view = null;
  #source; // undefined until the element has been in a page
  #disconnect = null;
  #unfollow = null;
  #pending = false;
  #placed = false;
  #children = new MutationObserver(() => this.#showStored());

  get view() {
    return this.#view;
  }

  get status() {
    return this.getAttribute("status");
  }

  /** Asks the server to stop the model. Resolves to whether the answer has ended, or now will. */
  async stop() {
    const source = this.getAttribute("src");
    if (!source || (source === this.#source && (this.#view?.ended ?? true))) return true;
    return request(source, { method: "DELETE" }).then(({ ok }) => ok, () => false);
  }

  connectedCallback() {
    this.#schedule();
  }

  disconnectedCallback() {
    this.#schedule();
  }

  attributeChangedCallback() {
    this.#schedule();
  }

  /** Waiting a moment lets a framework move the element, or set several attributes, at no cost. */
  #schedule() {
    if (this.#pending) return;
    this.#pending = true;
    queueMicrotask(() => {
      this.#pending = false;
      if (this.isConnected) this.#update();
      else this.#pause();
    });
  }

  #update() {
    const source = this.getAttribute("src") || null, isNew = this.#source === undefined;
    const changed = source !== this.#source;
    if (changed) this.#leaveSource();
    this.#source = source;
    // A page from htmx's history holds a finished answer, whose address may have expired.
    const restored = isNew && this.ariaBusy === "false" && ENDINGS.includes(this.status) && this.status !== "failed";
    if (changed && source && !restored) this.#startView(isNew);
    if (this.#view && !this.#view.ended) this.#connect();
    if (!this.#view) {
      this.#children.observe(this, { childList: true });
      this.#showStored();
    }
    if (this.#view && this.#has("follow")) this.#unfollow ??= followWithin(this.#view, scrollersOf(this));
    else this.#stopFollowing();
  }

  #startView(keepContent) {
    this.#children.disconnect();
    undecorate(this);
    this.#view = new View(this, { ...this.#options(), fade: !this.#has("no-fade"), keepContent });
    this.#view.addEventListener("change", () => this.#unfollow || this.#keepPlace());
    this.#report("waiting");
  }

  #connect() {
    const storedUrl = this.getAttribute("stored-src") || null;
    this.#disconnect ??= connect(this.#view, this.#source, { storedUrl, onstatus: (...news) => this.#report(...news) });
  }

  #pause() {
    this.#disconnect?.();
    this.#disconnect = null;
    this.#stopFollowing();
  }

  #stopFollowing() {
    this.#unfollow?.();
    this.#unfollow = null;
  }

  #leaveSource() {
    this.#pause();
    if (!this.#view) return;
    // Text that a framework has not replaced is unfinished, and must not read as a whole answer.
    if (this.querySelector("[data-caret]")) this.#view.breakOff("stopped", label("The answer was stopped."));
    this.removeAttribute("data-caret");
    this.ariaBusy = "false";
    this.#view = null;
  }

  #showStored() {
    enhance(this, this.#options());
    const note = this.querySelector(":scope > .outcome"), outcome = note?.dataset.outcome ?? "complete";
    if (this.firstElementChild) this.#report(outcome === "complete" ? "done" : outcome, note?.textContent);
    else this.removeAttribute("status");
    this.#keepPlace();
  }

  /** Following does this itself. */
  #keepPlace() {
    if (this.#placed || !this.firstElementChild) return;
    this.#placed = true;
    requestAnimationFrame(() => {
      const scrollers = scrollersOf(this);
      const scroller = scrollers.find((element) => element.scrollHeight > element.clientHeight) ?? scrollers[0];
      keepPlace(scroller);
      if (restorePlace(scroller)) scroller.scrollTo({ top: scroller.scrollHeight, behavior: "instant" });
    });
  }

  #options() {
    return { copyButtons: !this.#has("no-buttons"), mermaid: this.getAttribute("mermaid") };
  }

  /** React 18 writes a false property as the text "false". */
  #has(name) {
    return (this.getAttribute(name) ?? "false") !== "false";
  }

  #report(status, message) {
    if (status === this.status) return;
    this.#catchFocus(document.activeElement);
    this.setAttribute("status", status);
    this.dispatchEvent(new CustomEvent("status", { bubbles: true, composed: true, detail: { status, message } }));
  }

  /** An app takes its Stop button away when the status changes, which would send a keyboard to the page's top. */
  #catchFocus(control) {
    if (!control || control === document.body) return;
    const isGone = () => control.disabled || !control.checkVisibility({ visibilityProperty: true });
    // The browser drops the focus at the end of its next paint.
    requestAnimationFrame(() => setTimeout(() => document.activeElement === document.body && isGone() && focusOn(this)));
  }
}

function scrollersOf(element) {
  const scrollers = [];
  for (let node = element; node && node !== document.documentElement; node = node.parentElement ?? node.getRootNode().host) {
    // The body's `overflow` belongs to the window, unless the root has its own.
    if (node === document.body && getComputedStyle(node.parentElement).overflowY === "visible") break;
    if (/auto|scroll/.test(getComputedStyle(node).overflowY)) scrollers.push(node);
  }
  return [...scrollers, document.scrollingElement];
}

if (globalThis.customElements && !customElements.get("rillmark-answer")) customElements.define("rillmark-answer", RillmarkAnswer);
