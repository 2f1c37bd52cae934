// Copies what an answer says. A browser's own copy makes 12 of one half, and "10 8" of a corrected price.

import { BLOCK, isElement, isText } from "./rillmark-dom.js";

const MISREAD = ".rillmark :is([data-tex], del, s, sup, sub, input)";
const KEPT = `${BLOCK},a,img,br,code,em,i,strong,b,del,s,ins,u,mark,kbd,sup,sub`;
const ATTRIBUTES = ["href", "src", "alt", "align", "dir", "start", "value"];

export function copySelection(event) {
  if (event.defaultPrevented || event.composedPath()[0].matches?.("input,textarea")) return;
  const selection = getSelection(), misread = [...document.querySelectorAll(MISREAD)];
  // Firefox has a range on each side of what cannot be selected.
  const ranges = Array.from({ length: selection.rangeCount }, (_, index) => selection.getRangeAt(index));
  if (selection.isCollapsed || !misread.some((node) => ranges.some((range) => range.intersectsNode(node)))) return;
  const copy = document.createElement("div");
  copy.append(...ranges.map((range) => copyOf(holderOf(range), range)));
  event.clipboardData.setData("text/html", copy.innerHTML);
  event.clipboardData.setData("text/plain", textsOf(copy, [copy])[0].replace(/^\n+|\n+$/g, ""));
  event.preventDefault();
}

/** The least that makes sense alone: a part of a formula does not, nor do rows without their table. */
function holderOf({ commonAncestorContainer: node }) {
  const element = isElement(node) ? node : node.parentElement;
  return element.closest("[data-tex]") ?? (element.matches("thead,tbody,tr") ? element.closest("table") : element);
}

/** What shows of `node`, or of its part in `range`, in plain elements. A formula is its source. */
export function copyOf(node, range) {
  if (range?.intersectsNode(node) === false) return "";
  if (isText(node)) {
    if (range && getComputedStyle(node.parentElement).userSelect === "none") return "";
    return node.data.slice(node === range?.startContainer ? range.startOffset : 0, node === range?.endContainer ? range.endOffset : undefined);
  }
  if (!isElement(node) || node.matches("[data-rillmark-controls=bar], .arriving, details:not([open]) > :not(summary)")) return "";
  if (node.matches(".rillmark input")) return node.checked ? "[x]" : "[ ]";
  const { display, whiteSpace } = getComputedStyle(node), { tex } = node.dataset ?? {};
  if (display === "none") return "";
  const isKept = node.matches(KEPT);
  const copy = document.createElement(isKept ? node.localName : display.startsWith("inline") ? "span" : "div");
  for (const name of ATTRIBUTES) if (isKept && node.hasAttribute(name)) copy.setAttribute(name, node[name] ?? "");
  if (whiteSpace.startsWith("pre") || tex?.includes("\n")) copy.style.whiteSpace = tex ? "pre-wrap" : whiteSpace;
  for (const child of node.childNodes) copy.append(copyOf(child, range));
  // A selection may only touch a formula, as that of a whole paragraph touches the next.
  const isTouched = node.textContent && !copy.textContent && !node.contains(range?.commonAncestorContainer);
  if (isTouched && node.matches(MISREAD)) return "";
  if (node.matches(".footnote-ref")) return `[${copy.textContent}]`;
  if (node.matches(".citation")) return copy.textContent;
  if (tex !== undefined) copy.textContent = sourceOf(tex.trim(), node.matches(".block") ? "$$" : "$");
  return copy;
}

/** A mere number stays one. */
const sourceOf = (tex, mark) => (/^[-+]?[\d.]+$/.test(tex) ? tex : mark + tex + mark);

/** The plain text of these `parts` of a copy, which is used up. */
export function textsOf(copy, parts) {
  for (const node of [...copy.querySelectorAll("del,s,sup,sub")].reverse()) {
    const sign = { sup: "^", sub: "_" }[node.localName], text = node.textContent;
    if (sign) node.replaceWith(sign, /^(?:[\d.]+|.)$/u.test(text) ? text : `(${text})`);
    else node.replaceWith("~~", ...node.childNodes, "~~");
  }
  for (const image of copy.querySelectorAll("img")) image.replaceWith(image.alt);
  // Only an element with a layout knows its lines.
  copy.style.position = "fixed";
  document.documentElement.append(copy);
  const texts = parts.map((part) => part.innerText);
  copy.remove();
  return texts;
}
