// Applies patch frames to an element.

import { drawDiagram, isDiagram } from "./rillmark-diagrams.js";
import { isElement, lastBlock, parse, within } from "./rillmark-dom.js";
import { adopt, decorate, undecorate, watchOverflow } from "./rillmark-enhance.js";
import { Fade } from "./rillmark-fade.js";
import { Folds } from "./rillmark-folds.js";
import { Part, partOf } from "./rillmark-parts.js";
import { SelectionKeeper } from "./rillmark-selection.js";
import { measureCell } from "./rillmark-tables.js";

const VERSIONS = [1, 2];
const BROKEN = ["truncated", "stopped", "failed", "gone"];
const OWN_NOTE = -1; // an id that no frame uses

/** A frame is missing. A snapshot repairs the view. */
export class GapError extends Error {}

/** Applies frames to `element`, and fires `change` after each. */
export class View extends EventTarget {
  seq = 0;
  ended = false;
  isDocument = false; // its text is edited in place
  wait = null; // { stage, startedAt, since }, where `since` is the start by `performance.now()`
  state = null; // { name, id, replaces }
  notes = []; // { code, message }
  #parts;
  #selection;
  #folds;
  #fade;
  #options;
  #caret = null;
  #undrawn = new Set();
  #edits = null; // the ids that the latest frame of a document touched: { reworded, restyled }

  constructor(element, { copyButtons = true, fade = true, mermaid = null, keepContent = false } = {}) {
    super();
    this.element = element;
    this.#options = { copyButtons, mermaid };
    this.#selection = new SelectionKeeper(element);
    this.#folds = new Folds(this);
    this.#fade = new Fade(element, fade);
    adopt(element);
    if (!keepContent) element.replaceChildren();
    this.#reset();
    this.#showProgress();
  }

  /** Null until the end, and then "complete", "truncated", "stopped", "failed" or "gone". */
  get outcome() {
    return this.ended ? (this.notes.find(({ code }) => BROKEN.includes(code))?.code ?? "complete") : null;
  }

  get arriving() {
    return !this.ended && !this.isDocument;
  }

  /** Where the latest frame edited a document, as ids. New words hide what they only restyle elsewhere. */
  get changed() {
    const { reworded = [], restyled = [] } = this.#edits ?? {};
    return [...new Set(reworded.length ? reworded : restyled)].filter((id) => this.#parts.has(id));
  }

  /** The element of an id, or a `Range` if it has none. Null if nothing of it is on the page. */
  boxOf(id) {
    const part = this.#parts.get(id), nodes = part?.topNodes() ?? [];
    if (part?.element || !nodes.length) return part?.element ?? null;
    const range = new Range();
    range.setStartBefore(nodes[0]);
    range.setEndAfter(nodes.at(-1));
    return range;
  }

  /** Where an id stands in the window, or null. What a fold hides stands where the fold does. */
  rectOf(id) {
    let box = this.boxOf(id);
    for (let node = box?.startContainer ?? box; node; node = node.parentNode) if (node.open === false) box = node;
    return box && box.getBoundingClientRect();
  }

  /** The id of the innermost element or segment that holds `node`, or null. */
  idAt(node) {
    return (this.element.contains(node) && partOf(node).id) || null;
  }

  apply(frame) {
    const fresh = "v" in frame;
    if (fresh && !VERSIONS.includes(frame.v)) throw new Error(`unknown patch format version ${frame.v}`);
    if (!fresh && frame.seq <= this.seq) return;
    if (!fresh && frame.seq !== this.seq + 1) throw new GapError(`frame ${frame.seq} follows ${this.seq}`);
    this.#fade.begin(fresh || this.isDocument);
    this.#edits = this.isDocument && !fresh ? { reworded: [], restyled: [] } : null;
    this.#selection.keep(() => {
      if (fresh) {
        this.#folds.remember();
        this.element.replaceChildren();
        this.#reset();
      }
      for (const op of frame.ops) this.#run(op);
      this.#folds.update(fresh);
    });
    this.seq = frame.seq;
    this.#fade.end();
    this.#showProgress();
    this.#drawDiagrams();
    this.dispatchEvent(new Event("change"));
  }

  /** Ends a text whose last frame will never come, as that frame would have. */
  breakOff(outcome, message) {
    if (this.ended) return;
    const note = Object.assign(document.createElement("p"), { className: "outcome", textContent: message });
    note.dataset.outcome = outcome;
    this.apply({ seq: this.seq + 1, ops: [["html", OWN_NOTE, 0, note.outerHTML], ["note", outcome, message], ["end"]] });
  }

  /** The document without what the view adds: buttons, diagrams, the caret and the folding state. */
  html() {
    const copy = document.implementation.createHTMLDocument().importNode(this.element, true);
    undecorate(copy);
    for (const details of copy.querySelectorAll("details")) details.open = false;
    return copy.innerHTML;
  }

  #reset() {
    this.#parts = new Map([[0, new Part(0, null, this.element)]]);
    Object.assign(this, { ended: false, isDocument: false, wait: null, state: null, notes: [] });
  }

  #run([name, id, ...rest], sibling) {
    const part = this.#parts.get(id);
    switch (name) {
      case "open": return this.#open(id, ...rest, sibling);
      case "bare": return Object.assign(this.#add(id, rest[0], sibling), { bare: true }).fit();
      case "after": return this.#insert(part, rest);
      case "retag": return this.#retag(part, parse(rest[0]).firstElementChild);
      case "loose": case "tight": return this.#space(part, name === "loose");
      case "html": return this.#fill(part ?? this.#add(id, rest[0], sibling), rest[1]);
      case "text": return this.#append(part, ...rest);
      case "remove": return this.#remove(part);
      case "wait": return this.#startWait(id, ...rest);
      case "wait_end": return void (this.wait = null);
      case "state": return void (this.state = { name: id, id: rest[0], replaces: rest[1] });
      case "note": return this.notes.push({ code: id, message: rest[0] });
      case "document": return void (this.isDocument = true);
      case "end": return void (this.ended = true);
      default: throw new Error(`unknown patch operation ${name}`);
    }
  }

  #insert(sibling, op) {
    this.#run(op, sibling);
    this.#parts.get(op[1]).next?.fit();
  }

  #startWait(stage, startedAt, age) {
    this.wait = { stage, startedAt, since: performance.now() - age * 1000 };
  }

  #add(id, parentId, sibling, element = null) {
    const parent = this.#parts.get(parentId);
    const part = new Part(id, parent, element, sibling === parent ? null : (sibling ?? parent.last));
    this.#parts.set(id, part);
    this.#edits?.reworded.push(id);
    return part;
  }

  #open(id, parent, html, sibling) {
    const element = html ? parse(html).firstElementChild : null;
    const part = this.#add(id, parent, sibling, element);
    if (!element) return Object.assign(part, { group: true }).fit();
    part.nodes = [...element.childNodes];
    part.host().insertBefore(element, part.following());
    this.#decorate(element);
    this.#fade.opened(element);
  }

  #retag(part, target) {
    part.retag(target);
    this.#decorate(part.element);
    this.#edits?.reworded.push(part.id);
    this.#refresh(part.element);
  }

  #space(list, loose) {
    list.space(loose);
    this.#edits?.restyled.push(list.id);
  }

  #fill(part, html) {
    const words = () => part.nodes.map((node) => node.textContent).join(""), before = this.#edits && words();
    this.#fade.count(part.nodes, -1);
    part.fill([...parse(html).childNodes]);
    this.#fade.count(part.nodes, 1);
    for (const node of part.nodes) if (isElement(node)) this.#decorate(node);
    this.#edits?.[words() === before ? "restyled" : "reworded"].push(part.id);
    this.#refresh(part.host());
  }

  #append(part, text, depth) {
    part.appendText(text, depth);
    this.#fade.grow(text.length);
    this.#edits?.reworded.push(part.id);
    this.#refresh(part.host());
  }

  #remove(part) {
    this.#fade.count(part.topNodes(), -1);
    part.remove(this.#parts);
    if (part.element?.nodeName === "CODE") undecorate(part.host()); // Its <pre> may stay, for other content.
    this.#edits?.reworded.push((part.next ?? part.previous ?? part.parent).id);
    this.#refresh(part.host());
  }

  /** What the view derives from the text of a cell or a code block. */
  #refresh(element) {
    measureCell(element, this.isDocument);
    if (element.nodeName === "CODE") watchOverflow(element);
    if (this.#edits && this.#options.mermaid && element.nodeName === "CODE") this.#undrawn.add(element);
  }

  #decorate(element) {
    decorate(element, this.#options.copyButtons);
    this.#folds.add(element);
    if (!this.#options.mermaid) return;
    for (const code of within(element, "pre > code")) if (isDiagram(code)) this.#undrawn.add(code);
  }

  #drawDiagrams() {
    for (const code of this.#undrawn) {
      if (code === this.#caret) continue;
      this.#undrawn.delete(code);
      if (!this.element.contains(code)) continue;
      drawDiagram(code, this.#options.mermaid).then(() => this.dispatchEvent(new Event("resize")));
    }
  }

  #showProgress() {
    const busy = String(this.arriving);
    if (this.element.ariaBusy !== busy) this.element.ariaBusy = busy;
    const caret = !this.arriving || this.wait ? null : lastBlock(this.element);
    if (caret !== this.#caret) this.#caret?.removeAttribute("data-caret");
    (this.#caret = caret)?.toggleAttribute("data-caret", true);
  }
}
