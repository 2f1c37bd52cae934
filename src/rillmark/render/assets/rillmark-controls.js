// The buttons of code blocks and tables. They hold no text nodes, so no selection or `textContent` picks them up.

import { CONTROLS } from "./rillmark-dom.js";
import { label } from "./rillmark-labels.js";
import { asCsv, asHtml, asTsv } from "./rillmark-spreadsheet.js";

// A file's name never comes from the answer: a language that is not listed is saved as text.
const OWN_EXTENSION = "c cpp cs css dart diff go html ini java js json jsx kt lua md php py r rb rs scala sh sql swift tex toml ts tsx xml yaml";
const EXTENSIONS = new Map([
  ...OWN_EXTENSION.split(" ").map((name) => [name, name]),
  ...Object.entries({
    bash: "sh", "c#": "cs", "c++": "cpp", csharp: "cs", golang: "go", haskell: "hs", javascript: "js", julia: "jl",
    kotlin: "kt", latex: "tex", markdown: "md", mermaid: "mmd", perl: "pl", powershell: "ps1", python: "py",
    ruby: "rb", rust: "rs", shell: "sh", typescript: "ts", yml: "yaml", zsh: "sh",
  }),
]);
const working = new WeakSet();

export const languageOf = (code) => /language-(\S+)/.exec(code.className)?.[1] ?? "";

export function addCodeControls(code) {
  const pre = code.parentElement, shown = () => pre.querySelector(":scope > code");
  const name = () => `code.${EXTENSIONS.get(languageOf(shown()).toLowerCase()) ?? "txt"}`;
  const bar = barOf(pre, () => [
    button("download", "Download", () => save(name(), shown().textContent, "application/octet-stream")),
    copyButton("Copy", shown, () => navigator.clipboard.writeText(shown().textContent.replace(/\n$/, ""))),
  ]);
  if (bar.dataset.lang !== languageOf(code)) bar.dataset.lang = languageOf(code);
}

export function addTableControls(table) {
  const flavours = () => ({
    "text/plain": new Blob([asTsv(table)], { type: "text/plain" }),
    "text/html": new Blob([asHtml(table)], { type: "text/html" }),
  });
  barOf(table, () => [
    button("download", "Download CSV", () => save("table.csv", asCsv(table), "text/csv")),
    copyButton("Copy table", () => table, () => navigator.clipboard.write([new ClipboardItem(flavours())])),
  ]);
}

export function button(icon, name, action) {
  const element = Object.assign(document.createElement("button"), { type: "button", ariaLabel: label(name) });
  if (element.ariaLabel === name) element.lang = "en";
  element.dataset.icon = icon;
  element.addEventListener("click", action);
  return element;
}

function barOf(block, buttons) {
  const first = block.firstElementChild;
  if (working.has(first)) return first;
  // A bar that was saved with its page, as htmx's history does, has lost its listeners. A table's then stands before it.
  if (block.previousElementSibling?.matches(CONTROLS)) block.previousElementSibling.remove();
  for (const stale of block.querySelectorAll(`:scope > ${CONTROLS}`)) stale.remove();
  const bar = document.createElement("span");
  bar.dataset.rillmarkControls = "bar";
  bar.append(...buttons());
  block.prepend(bar);
  working.add(bar);
  return bar;
}

function copyButton(name, content, write) {
  let timer;
  const element = button("copy", name, async () => {
    try {
      await write();
      element.ariaLabel = label("Copied");
      element.dataset.copied = "";
    } catch {
      // A page without HTTPS has no clipboard API.
      getSelection().selectAllChildren(content());
      element.ariaLabel = label("Selected");
    }
    clearTimeout(timer);
    timer = setTimeout(() => {
      element.ariaLabel = label(name);
      delete element.dataset.copied;
    }, 2000);
  });
  return element;
}

function save(name, text, type) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(URL.revokeObjectURL, 60_000, href);
}
