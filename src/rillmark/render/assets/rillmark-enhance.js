// What the browser adds to rillmark's HTML, whether that is live or stored.

import { copySelection } from "./rillmark-copy.js";
import { addCodeControls, addTableControls } from "./rillmark-controls.js";
import { drawDiagram, isDiagram } from "./rillmark-diagrams.js";
import { CONTROLS, UNFINISHED_REASONING, focusOn, within } from "./rillmark-dom.js";
import { label } from "./rillmark-labels.js";
import { measureCell } from "./rillmark-tables.js";

// Their start tags leave before their text, so they cannot say their direction.
const CONTAINERS = "ul,ol,blockquote,table";
const SCROLLERS = "pre > code, pre.raw-html, table, .math.block, .math.inline > math, .math-piece";
const TASK_BOXES = "li > input[type=checkbox]";
let resizes;

/** Gives stored HTML what a live answer has. It may be called again after the content has changed. */
export function enhance(element, { copyButtons = true, mermaid = null } = {}) {
  adopt(element);
  decorate(element, copyButtons);
  for (const details of element.querySelectorAll(UNFINISHED_REASONING)) details.open = true;
  if (!mermaid) return;
  for (const code of element.querySelectorAll("pre > code")) if (isDiagram(code)) drawDiagram(code, mermaid);
}

export function adopt(root) {
  root.classList.add("rillmark");
  root.addEventListener("click", jumpWithin);
  window.addEventListener("copy", copySelection);
}

export function decorate(element, copyButtons) {
  for (const container of within(element, CONTAINERS)) container.dir ||= "auto";
  for (const cell of within(element, "th,td")) measureCell(cell);
  for (const box of within(element, TASK_BOXES)) box.ariaLabel = label("Task");
  for (const scroller of within(element, SCROLLERS)) watchOverflow(scroller);
  if (!copyButtons) return;
  for (const code of within(element, "pre > code")) addCodeControls(code);
  for (const table of within(element, "table")) addTableControls(table);
}

/** What scrolls is a stop for the Tab key, so that a keyboard can scroll it. */
export function watchOverflow(scroller) {
  resizes ??= new ResizeObserver((entries) => {
    for (const { target } of entries) {
      const scrollsDown = target.matches("code") && target.scrollHeight > target.clientHeight;
      if (scrollsDown || target.scrollWidth > target.clientWidth) target.tabIndex = 0;
      else target.removeAttribute("tabindex");
    }
  });
  // Its content may have grown while its box has not, and only a new observation reports that.
  resizes.unobserve(scroller);
  resizes.observe(scroller);
}

export function undecorate(root) {
  for (const node of root.querySelectorAll(TASK_BOXES)) node.ariaLabel = null;
  for (const node of root.querySelectorAll(SCROLLERS)) node.removeAttribute("tabindex");
  for (const node of root.querySelectorAll(CONTROLS)) node.remove();
  for (const node of root.querySelectorAll(`:is(${CONTAINERS})[dir=auto]`)) node.removeAttribute("dir");
  for (const name of ["data-caret", "data-length"]) {
    for (const node of within(root, `[${name}]`)) node.removeAttribute(name);
  }
}

/** The browser would go to the first element with the id, which may be in another answer. */
function jumpWithin(event) {
  const id = event.target.closest("a[href^='#']")?.getAttribute("href").slice(1);
  if (!id || event.defaultPrevented) return;
  const find = (name) => event.currentTarget.querySelector(`[id="${CSS.escape(name)}"]`);
  const target = find(id) ?? find(new URLSearchParams(`id=${id}`).get("id"));
  if (!target || target === document.getElementById(target.id)) return;
  event.preventDefault();
  for (let node = target; (node = node.parentElement?.closest("details")); ) node.open = true;
  target.scrollIntoView();
  focusOn(target);
}
