// The tree that patch operations address, laid over the page's nodes.

import { isElement, isText, morph, morphAttributes } from "./rillmark-dom.js";

const OWNER = Symbol("part");

/** The innermost part that holds `node`. */
export const partOf = (node) => node && (node[OWNER] ?? partOf(node.parentNode));

/** An element, a group or a segment. Siblings are linked, so that no operation searches the document. */
export class Part {
  nodes = []; // a segment's, an element's fixed first content, or the line ending after a bare paragraph
  bare = false;
  group = false;
  loose = false;
  first = null;
  last = null;

  /** It stands after `previous`, or else first. */
  constructor(id, parent, element, previous) {
    Object.assign(this, { id, parent, element });
    parent?.#link(this, previous ? previous.next : parent.first);
    parent?.#link(previous, this);
    if (element) element[OWNER] = this;
  }

  #link(previous, next) {
    if (previous) previous.next = next;
    else this.first = next;
    if (next) next.previous = previous;
    else this.last = previous;
  }

  children() {
    const children = [];
    for (let child = this.last; child; child = child.previous) children.push(child);
    return children.reverse();
  }

  topNodes() {
    return this.element ? [this.element] : this.nodes.concat(this.children().flatMap((c) => c.topNodes()));
  }

  host() {
    return this.parent.element ?? this.parent.host();
  }

  /** The first node of this part or of a later sibling, if any. */
  firstNode() {
    for (let part = this; part; part = part.next) {
      const node = part.element ?? part.nodes[0] ?? part.first?.firstNode();
      if (node) return node;
    }
    return null;
  }

  /** The node of `host()` that comes after this part, if any. */
  following() {
    return this.next?.firstNode() ?? (this.parent.element ? null : this.parent.following());
  }

  fill(nodes) {
    this.nodes = morph(this.host(), this.nodes, nodes, this.following());
    for (const node of this.nodes) node[OWNER] = this;
  }

  retag(target) {
    target.toggleAttribute("open", this.element.hasAttribute("open"));
    morphAttributes(this.element, target);
    this.nodes = morph(this.element, this.nodes, [...target.childNodes], this.first?.firstNode() ?? null);
  }

  appendText(text, depth = 0) {
    let inner = depth ? this.nodes.findLast(isElement) : null;
    for (let level = 1; level < depth; level++) inner = inner.lastElementChild;
    const last = inner ? inner.lastChild : this.nodes.at(-1);
    if (isText(last)) last.appendData(text);
    else if (inner) inner.append(text);
    else this.nodes.push(this.host().insertBefore(new Text(text), this.following()));
  }

  space(loose) {
    this.loose = loose;
    for (const item of this.children()) for (const part of item.children()) part.fit();
  }

  /** A bare paragraph has a `<p>` while its list is loose. Otherwise a line ending parts it from the next, or from a group. */
  fit() {
    if (!this.bare && !this.group) return;
    const loose = this.parent.parent?.loose;
    this.nodes.pop()?.remove();
    if (loose && this.bare && !this.element) {
      const paragraph = this.host().insertBefore(document.createElement("p"), this.following());
      for (const node of this.topNodes()) paragraph.append(node);
      this.element = Object.assign(paragraph, { [OWNER]: this });
    } else if (!loose && this.element) {
      this.element.replaceWith(...this.element.childNodes);
      this.element = null;
    }
    if (loose || !this.previous?.bare) return;
    this.nodes.push(this.host().insertBefore(new Text("\n"), this.first?.firstNode() ?? this.following()));
  }

  remove(parts) {
    for (const node of this.topNodes()) node.remove();
    this.parent.#link(this.previous, this.next);
    this.next?.fit();
    const gone = [this];
    for (const part of gone) {
      parts.delete(part.id);
      for (const child of part.children()) gone.push(child);
    }
  }
}
