import type { Rewrite } from '../filter.ts';

/** Source quoted around an error, with a gutter of line numbers. */
export const CODE_FRAME = /^ *\d+ *[|│]( |\t|$)|^ +[|│][\s|^~_/+-]*$/;

/** `error: message` over ` --> path:1:2`, as rustc and Ruff print them, becomes one line that starts with the place. */
export const PLACE_FIRST: Rewrite = [/^(\S.*)\n *--> (\S+:\d+:\d+)$/gm, '$2: $1'];

/** Of the marks under quoted source, only what they say is worth keeping. */
export const LABELS_ONLY: Rewrite = [/^ +\| (?:[ |_^-]*[|^-] (?=[^\s|^-])| +(?=[^\s|^_/+~-]))/gm, '  '];

/** A quoted line of source with marks under it, as compilers without a gutter print it. */
export const MARKED_SOURCE: Rewrite = [/^(?!\S+:\d).*\n[\t ~]*\^[ ~]*\n/gm, ''];

export const SQUEEZE_SPACES: Rewrite = [/(?<=\S) {2,}/g, ' '];
