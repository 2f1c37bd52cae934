// Shows rillmark's patch frames in a page. docs/html.md has the format, docs/web.md this API.

export { connect } from "./rillmark-connect.js";
export { enhance } from "./rillmark-enhance.js";
export { follow } from "./rillmark-follow.js";
export { label } from "./rillmark-labels.js";
export { GapError, View } from "./rillmark-view.js";
