// A table's cells as text: how wide they are, and what a spreadsheet gets.

const LONG = 20; // in widths of a Latin letter
const WIDE = /[\u1100-\u11ff\u2e80-\ud7ff\uf900-\ufaff\uff00-\uff60]/g;
// A spreadsheet runs a cell that starts with one of these signs, unless it is a plain number.
const FORMULA = /^[\s\p{C}]*[=+\-@＝＋－＠]/u;
const NUMBER = /^[+-]?[$€£¥]?[\d.,]*%?$/;

/** The stylesheet sizes a cell by its own text alone, so that a later row cannot rewrap an earlier one. */
export function measureCell(cell, mayShrink = false) {
  if (!/^T[HD]$/.test(cell.nodeName) || (cell.dataset.length === "long" && !mayShrink)) return;
  const length = cell.textContent.replace(WIDE, "nn").length > LONG ? "long" : "short";
  if (cell.dataset.length !== length) cell.dataset.length = length;
}

/** With the byte order mark by which Excel knows UTF-8. */
export const asCsv = (table) => "\ufeff" + cells(table).map((row) => row.map(quoted).join(",") + "\r\n").join("");

export function asTsv(table) {
  const field = (text) => (/[\t\r\n]|^"/.test(text) ? quoted(text) : text);
  return cells(table).map((row) => row.map(field).join("\t")).join("\n");
}

export function asHtml(table) {
  const copy = document.createElement("table");
  cells(table).forEach((row, index) => {
    const line = copy.insertRow();
    // On one line, since a spreadsheet starts a new cell at a <br>.
    for (const text of row) line.appendChild(document.createElement(index ? "td" : "th")).append(text.replaceAll("\n", " "));
  });
  return copy.outerHTML;
}

const quoted = (text) => `"${text.replaceAll('"', '""')}"`;
const inert = (text) => (FORMULA.test(text) && !NUMBER.test(text) ? `'${text}` : text);
const cells = (table) => [...table.rows].map((row) => [...row.cells].map((cell) => inert(textOf(cell).trim())));
const grouped = (text) => (/^(?:[\d.]+|.)$/u.test(text) ? text : `(${text})`);

/** Unlike `textContent`, this keeps one half from reading as 12, and a note's number out of the word before it. */
function textOf(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.previousSibling?.nodeName === "BR" ? node.data.trimStart() : node.data;
  const parts = [...node.childNodes].map(textOf), [first, second, third] = parts;
  if (node.matches?.(".footnote-ref")) return `[${first}]`;
  switch (node.localName) {
    case "br": return "\n";
    case "img": return node.alt;
    case "sup": return node.matches(".citation") ? parts.join("") : `^${grouped(parts.join(""))}`;
    case "mfrac": {
      const text = parts.map(grouped).join(node.getAttribute("linethickness") === "0" ? ", " : "/");
      return node.previousSibling || node.nextSibling ? `(${text})` : text;
    }
    case "msup": return `${first}^${grouped(second)}`;
    case "msub": case "munder": return `${first}_${grouped(second)}`;
    case "msubsup": case "munderover": return `${first}_${grouped(second)}^${grouped(third)}`;
    case "msqrt": return `√${grouped(parts.join(""))}`;
    case "mroot": return `${grouped(first)}^(1/${grouped(second)})`;
    case "mtable": return parts.join("; ");
    case "mtr": return parts.join(" ");
    case "mspace": return " ";
    case "mphantom": return "";
    default: return parts.join("");
  }
}
