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

/** A hash's place among ascending `keys`, or -1. Hashes are spread evenly, so two guesses from its value land within a few steps. */
export function placeOfKey(keys: Float64Array, key: number): number {
  const last = keys.length - 1;
  if (last < 0) return -1;
  const placesPerHash = keys.length / 2 ** 53;
  let at = (key * placesPerHash) | 0;
  at = Math.max(0, Math.min(last, (at + (key - keys[at]) * placesPerHash) | 0));
  while (at > 0 && keys[at] > key) at--;
  while (at < last && keys[at] < key) at++;
  return keys[at] === key ? at : -1;
}
