// A table as a spreadsheet gets it. No cell may run there.

import { copyOf, textsOf } from "./rillmark-copy.js";

// A spreadsheet takes a cell that starts with one of these signs for a formula.
const SIGNED = /^[\s\p{C}]*[=+\-@＝＋－＠]/u;
// Signs alone are none, and nor is a number that no operator follows, as in `-5 °C`.
const NO_FORMULA = /^[-+=/∞ ]+$|^[-+] ?\p{Sc}?[\d.,]+(?:e[-+]?\d+)?%?(?:$|(?:\s+[\d(]|\s*(?!e[-+]?\d)[\p{L}\p{Sc}°‰±×…–])(?!.*(?:\w\(|[|!])))/isu;
// Without these, as in `--help`, there is nothing to call, to look up or to work out.
const COMPUTES = /^[\s\p{C}]*[=＝]|[(（|!]|\b[a-z]{1,3}\$?\d|\d[ %]*[-+*/^&]/iu;

const isFormula = (text) => SIGNED.test(text) && !NO_FORMULA.test(text);
const quoted = (text) => `"${text.replaceAll('"', '""')}"`;

/** With the byte order mark by which Excel knows UTF-8. */
export const asCsv = (table) => "\ufeff" + rowsOf(table).map((row) => row.map(quoted).join(",") + "\r\n").join("");

export function asTsv(table) {
  const field = (text) => (/[\t\r\n]|^"/.test(text) ? quoted(text) : text);
  return rowsOf(table).map((row) => row.map(field).join("\t")).join("\n");
}

/** A mail takes this too, and shows a `'`. So mere words get Excel's format for text instead. */
export function asHtml(table) {
  const copy = copyOf(table);
  // A spreadsheet starts a new cell at a <br>.
  for (const lineBreak of copy.querySelectorAll("br")) lineBreak.replaceWith(" ");
  for (const cell of copy.querySelectorAll("th,td")) {
    const text = cell.textContent.trim();
    if (isFormula(text) && COMPUTES.test(text)) cell.prepend("'");
    else if (isFormula(text)) cell.dataset.text = "";
  }
  // A content security policy may forbid the attribute in the page.
  return copy.outerHTML.replace(/(<t[hd][^<>]*) data-text="">/g, `$1 style='mso-number-format:"\\@"'>`);
}

function rowsOf(table) {
  const copy = copyOf(table), rows = [...copy.rows].map((row) => [...row.cells]);
  const texts = textsOf(copy, rows.flat()).map((text) => text.trim()).map((text) => (isFormula(text) ? `'${text}` : text));
  return rows.map((row) => texts.splice(0, row.length));
}
