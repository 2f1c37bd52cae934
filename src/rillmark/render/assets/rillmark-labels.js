// The client's own words, in the app's language. See docs/web.md.

/** The page's translation of `english`, if it has one. Each `{}` takes the next of `values`. */
export function label(english, ...values) {
  const translations = JSON.parse(document.getElementById("rillmark-labels")?.textContent ?? "{}");
  return (translations[english] ?? english).replaceAll("{}", () => values.shift());
}
