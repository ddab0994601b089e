/** 53 bits: among ten million terms, a query word meets a wrong one about once in a billion times. */
export function hashTerm(term: string): number {
  let low = 0x9e3779b9 | 0;
  let high = term.length;
  for (let at = 0; at < term.length; at++) {
    const code = term.charCodeAt(at);
    low = Math.imul(low ^ code ^ (low >>> 15), 0x2c1b3c6d);
    high = Math.imul(high ^ code ^ (high >>> 13), 0x297a2d39);
  }
  return (Math.imul(high ^ (high >>> 16), 0x85ebca6b) >>> 11) * 2 ** 32 + (low >>> 0);
}
