// Draws Mermaid code blocks with the app's own copy of Mermaid.
//
// A diagram's source is the model's, and Mermaid loads the images and styles that it names. So Mermaid runs in
// a frame that may load nothing but its script, and the page gets an <img>, which can load and run nothing.

import { button, languageOf } from "./rillmark-controls.js";
import { label } from "./rillmark-labels.js";

const SETTINGS = { startOnLoad: false, securityLevel: "strict", theme: "neutral", htmlLabels: false, suppressErrorRendering: true };
// In an image, this query follows the `color-scheme` of the page around it.
const THEME = `:root { background: #f7f8fa }
@media (prefers-color-scheme: dark) {
  :root { background: #131417 }
  :root > * { filter: invert(0.92) hue-rotate(180deg) }
}`;
const frames = new Map(); // by the script's address
const drawn = new WeakMap(); // a code element's source, as last drawn
let count = 0;

export const isDiagram = (code) => languageOf(code).toLowerCase() === "mermaid";

/** Source that Mermaid cannot draw stays as code, and so does a block that has another language now. */
export async function drawDiagram(code, script) {
  const source = isDiagram(code) ? code.textContent : undefined, pre = code.parentElement;
  if (drawn.get(code) === source) return;
  drawn.set(code, source);
  if (!frames.has(script)) frames.set(script, load(script));
  const mermaid = await frames.get(script);
  const result = source && await mermaid?.render(`diagram-${++count}`, source).catch(() => null);
  if (drawn.get(code) !== source || !code.parentElement) return;
  const showsSource = pre.querySelector("[data-rillmark-controls=diagram]")?.hidden;
  for (const old of pre.querySelectorAll("[data-rillmark-controls=diagram], [data-icon=swap]")) old.remove();
  if (result) show(picture(result.svg), code, showsSource);
}

function show(image, code, showsSource) {
  const figure = document.createElement("span");
  figure.dataset.rillmarkControls = "diagram";
  figure.tabIndex = 0; // It may scroll.
  figure.append(image);
  code.before(figure);
  const swap = button("swap", "Source", () => {
    figure.hidden = !figure.hidden;
    swap.ariaLabel = label(figure.hidden ? "Diagram" : "Source");
  });
  if (showsSource) swap.click();
  code.parentElement.querySelector("[data-rillmark-controls=bar]")?.prepend(swap);
}

function picture(markup) {
  const template = Object.assign(document.createElement("template"), { innerHTML: markup });
  const svg = template.content.querySelector("svg");
  const { width, height } = svg.viewBox.baseVal;
  svg.setAttribute("width", width);
  svg.setAttribute("height", height);
  svg.appendChild(svg.ownerDocument.createElementNS(svg.namespaceURI, "style")).append(THEME);
  const image = new Image(width, height);
  image.alt = svg.querySelector(":scope > title")?.textContent ?? label("Diagram");
  image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(svg).toWellFormed())}`;
  // A wide diagram scrolls before its words get too small to read.
  image.style.minWidth = `${width * 0.6}px`;
  return image;
}

async function load(address) {
  const url = new URL(address, document.baseURI), frame = document.createElement("iframe");
  const policy = `default-src 'none'; script-src ${url.origin}; style-src 'unsafe-inline'; img-src data:; form-action 'none'`;
  const loaded = (element) => new Promise((done) => (element.onload = element.onerror = done));
  frame.srcdoc = `<!doctype html><meta http-equiv="Content-Security-Policy" content="${policy}">`;
  frame.inert = true;
  // Mermaid measures its text, so the frame needs a layout. It is outside <body>, which htmx swaps.
  frame.style.cssText = "position: fixed; top: 0; left: 0; width: 800px; height: 0; border: 0; visibility: hidden";
  await loaded(document.documentElement.appendChild(frame));
  const script = Object.assign(frame.contentDocument.createElement("script"), { src: url });
  await loaded(frame.contentDocument.head.appendChild(script));
  const { mermaid } = frame.contentWindow;
  if (!mermaid) console.error(`rillmark: ${url} did not load, or is not Mermaid's dist/mermaid.min.js`);
  mermaid?.initialize(SETTINGS);
  return mermaid;
}
