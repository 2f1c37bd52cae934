// Keeps the end of a growing text in sight, for as long as the reader wants that.

import { keepPlace, restorePlace } from "./rillmark-place.js";

const NEAR = 48; // pixels from the end that count as being there
const AIM = 400; // milliseconds that a scroll may take to reach the end that it set out for
const USES_KEYS = "input,textarea,select,[role]:not([role=log],[role=main],[role=region],[role=feed])";
const followers = new WeakMap();

/**
 * Keeps the end of `view` in sight, unless the reader has scrolled up or is selecting. Returns a function that
 * stops it. A text that is already complete when it arrives is left at its top.
 */
export function follow(view, scroller = document.scrollingElement) {
  return followWithin(view, [scroller]);
}

/** `scrollers` may each be the one that scrolls, the innermost first. */
export function followWithin(view, scrollers) {
  const follower = new Follower(view, scrollers);
  followers.set(view, follower);
  return () => follower.stop();
}

/** Undefined if nothing follows this view. */
export const isFollowing = (view) => followers.get(view)?.isFollowing();

class Follower {
  #view;
  #candidates;
  #scroller;
  #listening = new AbortController();
  #following = true;
  #held = false; // the mouse button is down, perhaps to start a selection
  #live = false;
  #arrived = false;
  #request = 0;
  #top;
  #ends = []; // { time, top } of the last paints
  #selected = "";

  constructor(view, scrollers) {
    this.#view = view;
    this.#candidates = scrollers.map((element) => ({ element, height: element.clientHeight }));
    this.#choose();
    const on = (target, types, listener) => {
      const { signal } = this.#listening;
      for (const type of types.split(" ")) target.addEventListener(type, listener, { capture: true, signal });
    };
    on(view, "change resize", () => this.#changed());
    on(document, "scroll", ({ target }) => (target === document || target === this.#scroller) && this.#notice());
    on(document, "pointerdown", (event) => this.#press(event));
    on(document, "pointerup pointercancel dragend contextmenu", () => this.#release());
    on(document, "pointermove", (event) => event.buttons || this.#release());
    on(document, "wheel", (event) => this.#wheel(event));
    // A block that opens moves the end far on, and a reader who scrolls into it is not after the old one.
    on(document, "toggle", ({ target }) => target.open && (this.#ends = []));
    on(document, "selectionchange", () => this.#select());
    on(document, "keydown", (event) => this.#key(event));
  }

  stop() {
    this.#listening.abort();
    cancelAnimationFrame(this.#request);
    if (followers.get(this.#view) === this) followers.delete(this.#view);
    this.#scroller.style.overflowAnchor = this.#view.element.style.minHeight = "";
  }

  isFollowing() {
    this.#notice();
    return this.#following && !this.#held;
  }

  /** An element that grows with the text does not scroll it, whatever its `overflow` says. */
  #choose() {
    const scrolls = ({ element, height }) => element.scrollHeight > element.clientHeight + 1 || element.clientHeight === height;
    const { element } = this.#candidates.find(scrolls) ?? this.#candidates.at(-1);
    if (element === this.#scroller) return;
    if (this.#scroller) this.#scroller.style.overflowAnchor = "";
    this.#scroller = element;
    this.#top = element.scrollTop;
    keepPlace(element, () => this.#following && this.#view.arriving);
  }

  /** The scroller's bottom, unless so much stands below the text that its end would leave the upper half. */
  #end() {
    const scroller = this.#scroller, { element } = this.#view;
    const bottom = scroller.scrollHeight - scroller.clientHeight;
    if (element === scroller) return bottom;
    const origin = scroller === document.scrollingElement ? 0 : scroller.getBoundingClientRect().top;
    return Math.min(bottom, scroller.scrollTop + element.getBoundingClientRect().bottom - origin - scroller.clientHeight / 2);
  }

  #notice() {
    const top = this.#scroller.scrollTop;
    if (top === this.#top) return;
    const end = this.#end(), recent = this.#ends.filter(({ time }) => performance.now() - time < AIM);
    if (top < this.#top && top < end - 2) this.#setFollowing(false);
    else if (top > this.#top && top > Math.min(end, ...recent.map((past) => past.top)) - NEAR) this.#setFollowing(true);
    this.#top = top;
  }

  #setFollowing(following) {
    this.#following = following;
    // Scroll anchoring would pass for the reader when reasoning folds.
    if (this.#live) this.#scroller.style.overflowAnchor = following && this.#view.arriving ? "none" : "";
  }

  #press(event) {
    this.#held = event.pointerType === "mouse" && event.button === 0 && this.#scroller.contains(event.target);
  }

  #release() {
    if (!this.#held) return;
    this.#held = false;
    this.#select();
    if (this.#view.arriving) this.#schedule();
  }

  /** A selection that was only put back, after its nodes changed, is not a new one. */
  #select() {
    if (this.#held || !this.#view.arriving) return;
    const selection = getSelection(), before = this.#selected;
    const inText = !selection.isCollapsed && selection.anchorNode.parentElement?.closest(".rillmark, rillmark-answer");
    this.#selected = inText ? String(selection) : "";
    if (this.#selected && this.#selected !== before) this.#setFollowing(false);
    else if (before && !this.#selected && this.#scroller.scrollTop > this.#end() - NEAR) this.#setFollowing(true);
  }

  #wheel({ target, deltaX, deltaY, ctrlKey }) {
    if (-deltaY > Math.abs(deltaX) && !ctrlKey && this.#scroller.contains(target)) this.#turnBack();
  }

  /** In Firefox the next step of following would end a smooth scroll before it has moved. */
  #turnBack() {
    if (this.#scroller.scrollTop > 0) this.#setFollowing(false);
  }

  #key(event) {
    const [target] = event.composedPath();
    const isOwn = target === document.body || this.#scroller.contains(target);
    if (!isOwn || event.shiftKey || !this.#view.arriving || target.isContentEditable || target.matches(USES_KEYS)) return;
    if (/^(ArrowUp|PageUp|Home)$/.test(event.key)) this.#turnBack();
    if (event.key !== "End" && !(event.key === "ArrowDown" && event.metaKey)) return;
    event.preventDefault(); // The browser would glide to where the end was.
    this.#top = this.#scroller.scrollTop;
    this.#setFollowing(true);
    this.#schedule();
  }

  #changed() {
    this.#live ||= this.#view.arriving;
    // A refined text takes its draft's place under the reader's eyes, so the page stays where it is.
    if (this.#view.state?.replaces) this.#following = false;
    this.#schedule();
  }

  #schedule() {
    this.#request ||= requestAnimationFrame(() => this.#paint());
  }

  #paint() {
    this.#request = 0;
    this.#choose();
    this.#notice();
    const { element, arriving, isDocument } = this.#view, scroller = this.#scroller;
    if (!this.#arrived && element.firstChild) this.#arrive();
    if (!this.#live) return;
    this.#setFollowing(this.#following);
    // A text that shrank and grew between two paints would pass for the reader scrolling up.
    element.style.minHeight = "";
    if (arriving && element !== scroller) element.style.minHeight = getComputedStyle(element).height;
    const top = this.#end(), time = performance.now();
    this.#ends = [...this.#ends.filter((past) => time - past.time < AIM), { time, top }];
    if (this.#following && !this.#held && !isDocument && top > scroller.scrollTop) scroller.scrollTo({ top, behavior: "instant" });
    this.#top = scroller.scrollTop;
  }

  #arrive() {
    this.#arrived = true;
    const wasFollowing = restorePlace(this.#scroller);
    this.#live ||= wasFollowing === true;
    this.#following = wasFollowing ?? this.#following;
    this.#top = this.#scroller.scrollTop;
  }
}
