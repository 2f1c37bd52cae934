// Parses HTML and changes only the nodes that differ.

export const CONTROLS = "[data-rillmark-controls]";
export const UNFINISHED_REASONING = ".reasoning:has(> .unclosed)";
export const BLOCK = "p,ul,ol,li,dl,dt,dd,pre,blockquote,table,thead,tbody,tr,th,td,div,details,section,hr,h1,h2,h3,h4,h5,h6";

export const isElement = (node) => node?.nodeType === Node.ELEMENT_NODE;
export const isText = (node) => node?.nodeType === Node.TEXT_NODE;
export const isBlock = (node) => isElement(node) && node.matches(BLOCK);
const isBlank = (node) => isText(node) && !/[^ \n]/.test(node.data);
const contentOf = (node) => [...node.childNodes].filter((child) => !child.matches?.(CONTROLS));

/** List items show their line breaks, so the line endings between their blocks have to go. */
export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  for (const parent of [template.content, ...template.content.querySelectorAll("li")]) {
    for (const node of [...parent.childNodes]) {
      if (isBlank(node) && (isBlock(node.previousSibling) || isBlock(node.nextSibling))) node.remove();
    }
  }
  return template.content;
}

/** Makes the run `nodes` of `parent`, which ends before `end`, equal to `wanted`. Returns the new run. */
export function morph(parent, nodes, wanted, end) {
  const run = wanted.map((target, index) => {
    const node = nodes[index];
    if (!node) return parent.insertBefore(target, end);
    if (node.nodeName !== target.nodeName) {
      node.replaceWith(target);
      return target;
    }
    if (isElement(node)) {
      morphAttributes(node, target);
      morph(node, contentOf(node), [...target.childNodes], null);
    } else if (node.data !== target.data) morphText(node, target.data);
    return node;
  });
  for (const node of nodes.slice(wanted.length)) node.remove();
  return run;
}

export function morphAttributes(element, target) {
  for (const name of element.getAttributeNames()) {
    if (!target.hasAttribute(name) && name !== "open") element.removeAttribute(name);
  }
  for (const attribute of target.attributes) {
    if (element.getAttribute(attribute.name) !== attribute.value) element.setAttributeNode(attribute.cloneNode());
  }
}

function morphText(node, text) {
  const old = node.data, shorter = Math.min(old.length, text.length);
  let front = 0, back = 0;
  while (front < shorter && old[front] === text[front]) front++;
  while (front + back < shorter && old.at(-1 - back) === text.at(-1 - back)) back++;
  node.replaceData(front, old.length - front - back, text.slice(front, text.length - back));
}

/** The innermost block at the end, where text is arriving. */
export function lastBlock(element) {
  for (;;) {
    let last = element.lastChild;
    while (isBlank(last)) last = last.previousSibling;
    if (!isBlock(last) && !(element.matches("pre") && last?.nodeName === "CODE")) return element;
    element = last;
  }
}

/** The elements that match, `element` itself included. */
export const within = (element, selector) =>
  element.matches(selector) ? [element, ...element.querySelectorAll(selector)] : element.querySelectorAll(selector);

/** Any element can take the focus in this way, and is no stop for the Tab key afterwards. */
export function focusOn(element) {
  if (element.tabIndex < 0) {
    element.tabIndex = -1;
    element.addEventListener("blur", () => element.removeAttribute("tabindex"), { once: true });
  }
  element.focus({ preventScroll: true });
}
