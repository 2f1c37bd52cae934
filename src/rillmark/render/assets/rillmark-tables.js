// How wide a table's cells are.

const LONG = 16; // in widths of a small Latin letter
const WIDE = /[\u1100-\u11ff\u2e80-\ud7ff\uf900-\ufaff\uff00-\uff60]/g;
const BROAD = /[\p{Lu}\p{Sm}\p{sc=Malayalam}mw%@]/gu;

/** The stylesheet sizes a cell by its own text alone, so that a later row cannot rewrap an earlier one. */
export function measureCell(cell, mayShrink = false) {
  if (!/^T[HD]$/.test(cell.nodeName) || (cell.dataset.length === "long" && !mayShrink)) return;
  const text = cell.textContent.replace(cell.querySelector(".arriving")?.textContent ?? "", "").replace(WIDE, "nn");
  const length = text.length + (text.match(BROAD)?.length ?? 0) / 3 > LONG ? "long" : "short";
  if (cell.dataset.length !== length) cell.dataset.length = length;
}
