// Lets the browser pass over the blocks that are out of sight, a group at a time.
//
// Its work for each paint grows with the page, and `content-visibility` on every block only trades that for
// watching them all. Slots group the blocks for layout alone: the view's nodes stay as and where they are.

const SIZE = 64;
// The margin keeps room for what reaches out of a block, such as an item's long number.
const STYLE = `display: block; content-visibility: auto; contain-intrinsic-block-size: auto ${4 * SIZE}em; overflow-clip-margin: 2em`;

export function groupBlocks(element) {
  const root = element.attachShadow({ mode: "open", slotAssignment: "manual" });
  const slots = new WeakMap(); // each known block, with its slot if it begins a group

  // A slot remembers its height, so groups keep their bounds: only a new block begins one, and a small one grows.
  new MutationObserver(() => {
    const groups = new Map();
    let slot = null;
    for (const node of element.childNodes) {
      const size = groups.get(slot)?.length;
      // Margins do not collapse between groups, so none begins with a block that has one above it.
      const mayBegin = !slots.has(node) && size >= SIZE && !/^H[1-6R]$/.test(node.nodeName);
      let own = size < SIZE / 4 ? null : slots.get(node);
      if (!own && (!slot || mayBegin)) {
        own = Object.assign(document.createElement("slot"), { style: STYLE });
        root.insertBefore(own, slot ? slot.nextSibling : root.firstChild);
      }
      slots.set(node, own);
      if (own) groups.set((slot = own), []);
      groups.get(slot).push(node);
    }
    for (const slot of [...root.children]) {
      if (groups.has(slot)) slot.assign(...groups.get(slot));
      else slot.remove();
    }
  }).observe(element, { childList: true });
}

/** For the stylesheet. With `:has()` it would count the rows again for each one that is added. */
export function markLongTables(element) {
  for (const body of element.querySelectorAll("tbody")) body.parentNode.toggleAttribute("data-long", body.childElementCount >= 500);
}
