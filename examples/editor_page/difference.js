// What changed between two texts, in the terms of `Document.edit`.

const STEP = 4096; // Comparing slices is many times faster than comparing letters.
const isSecondHalf = (unit = "") => unit >= "\udc00" && unit <= "\udfff";

/** JavaScript counts an emoji as two units, and Python as one. */
const codePoints = (text) => text.length - (text.match(/[\udc00-\udfff]/g)?.length ?? 0);

/** The largest length up to `most` for which all pieces agree. */
function agreeing(most, agree) {
  let length = 0;
  for (const step of [STEP, 1]) while (length + step <= most && agree(length, length + step)) length += step;
  return length;
}

/** `[start, end, new]`, with offsets in code points. Both texts must be well formed. */
export function difference(old, now) {
  const shorter = Math.min(old.length, now.length);
  const fromEnd = (text, near, far) => text.slice(text.length - far, text.length - near);
  let front = agreeing(shorter, (from, to) => old.slice(from, to) === now.slice(from, to));
  let back = agreeing(shorter - front, (near, far) => fromEnd(old, near, far) === fromEnd(now, near, far));
  // Two emoji often share one half, and an edit must not begin or end between the halves.
  if (isSecondHalf(old[front])) front--;
  if (isSecondHalf(old[old.length - back])) back--;
  const start = codePoints(old.slice(0, front));
  return [start, start + codePoints(old.slice(front, old.length - back)), now.slice(front, now.length - back)];
}
