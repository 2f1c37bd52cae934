// Keeps the reader's selection while the text changes.

import { isBlock, isText } from "./rillmark-dom.js";

const QUOTE = 24;

// Asking for the selection forces a layout, which a frame must not. Its range is live, and free to read.
let selected = {};

function noteSelection() {
  const selection = getSelection();
  selected = selection.rangeCount ? { range: selection.getRangeAt(0), backward: selection.direction === "backward" } : {};
}

export const isSelectedIn = (node) => selected.range?.collapsed === false && selected.range.intersectsNode(node);

/** Puts a selection back when its text moves to other nodes, as it does in a snapshot or a new link. */
export class SelectionKeeper {
  #root;
  #places = [];
  #text = "";

  constructor(root) {
    this.#root = root;
    document.addEventListener("selectionchange", noteSelection);
  }

  keep(change) {
    const { range, backward } = selected;
    if (!range || range.collapsed || !this.#root.contains(range.commonAncestorContainer)) return change();
    const ends = () => [[range.startContainer, range.startOffset], [range.endContainer, range.endOffset]];
    const isAt = (place, [node, offset]) => place?.node === node && place.offset === offset;
    const unmoved = () => ends().every((end, i) => isAt(this.#places[i], end));
    if (!unmoved()) {
      const [start, end] = ends(), text = (this.#text = String(range));
      this.#places = [this.#note(...start, "", text.slice(0, QUOTE)), this.#note(...end, text.slice(-QUOTE), "")];
    }
    change();
    if (unmoved() || (this.#text && String(range) === this.#text)) return;
    const found = this.#places.map((place) => this.#find(place));
    if (!found.every(Boolean)) return;
    getSelection().setBaseAndExtent(...(backward ? found.reverse() : found).flat());
    noteSelection();
  }

  /** `before` and `after` are the selected text beside this end, to know it by if it shifts. */
  #note(node, offset, before, after) {
    let block = node;
    while (block !== this.#root && !isBlock(block)) block = block.parentNode;
    const path = [];
    for (let step = block; step !== this.#root; step = step.parentNode) {
      path.unshift([...step.parentNode.children].indexOf(step));
    }
    const front = new Range();
    front.setStart(block, 0);
    front.setEnd(node, offset);
    const lead = node.data?.slice(0, offset);
    return { node, offset, lead, block, path, before, after, distance: String(front).length };
  }

  #find({ node, offset, lead, block, path, before, after, distance }) {
    if (node.isConnected && isText(node) && node.data.startsWith(lead)) return [node, offset];
    if (!block.isConnected) block = path.reduce((parent, index) => parent?.children[index], this.#root);
    if (!block) return null;
    const text = block.textContent, from = distance - before.length;
    const [back, on] = [text.lastIndexOf(before + after, from), text.indexOf(before + after, from)];
    const quoted = back < 0 || (on >= 0 && on - from < from - back) ? on : back;
    if (quoted >= 0) distance = quoted + before.length;
    const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      if (distance <= walker.currentNode.length) return [walker.currentNode, distance];
      distance -= walker.currentNode.length;
    }
    return [block, block.childNodes.length];
  }
}
