/**
 * 52 bits that tell a text from another or from a damaged copy. It is no defence against forgery: loading a strong hash
 * would add a fifth to the start of `pith -c`.
 */
export function checksumOf(text: string): number {
  let low = 0x811c9dc5;
  let high = text.length;
  for (let at = 0; at < text.length; at++) {
    low = Math.imul(low ^ (low >>> 15) ^ text.charCodeAt(at), 0x2c1b3c6d);
    high = Math.imul(high ^ (high >>> 13) ^ low, 0x297a2d39);
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0);
}
