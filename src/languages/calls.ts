import type { Captures } from './captures.ts';

const RECEIVER = /(?<![\w$.)\]]|\.\s+)[\w$]+(?:\([^()]*\)|\[[^[\]]*\]|\s*[!?]?\.\w+)*(?=\s*[!?]?$)/;
const MAX_RECEIVER_LENGTH = 160;

/** Where a grammar has no node for a method call, `call.member` marks the name, and the receiver is read here. */
export function mendCalls(text: string, captures: Captures): void {
  dropInertCalls(captures);
  for (const { span, parts, variant } of captures.of('call')) {
    const dot = span[0] - 1;
    if (variant !== 'member' || text[dot] !== '.') continue;
    const from = Math.max(0, dot - MAX_RECEIVER_LENGTH);
    const found = RECEIVER.exec(text.slice(from, dot));
    // The dot alone reads as an unknown receiver.
    parts.receiver = found ? [from + found.index, from + found.index + found[0].length] : [dot, dot + 1];
  }
}

/** In some grammars the head of a definition has the shape of a call. The role `inert` marks such places. */
function dropInertCalls(captures: Captures): void {
  const [calls, inert] = [captures.of('call'), captures.of('inert')];
  if (inert.length === 0) return;
  let [next, inertEnd] = [0, 0];
  for (const call of calls.splice(0)) {
    for (; inert[next]?.span[0] <= call.span[0]; next++) inertEnd = Math.max(inertEnd, inert[next].span[1]);
    if (call.span[0] >= inertEnd) calls.push(call);
  }
}
