/**
 * One bit for each run of four characters in a text that holds no space, in any letter case. It tells, without reading
 * a file, that a piece of text cannot be in it, even a part of a word, which the postings do not know.
 */
export type Sketch = Uint8Array;

const RUN = 4;
const SPACE = 32;
const BITS_A_RUN = 3;
const MOST_BYTES = 64 * 1024;

export function sketchOf(text: string): Sketch {
  let size = 1;
  while (size < MOST_BYTES && 8 * size < BITS_A_RUN * text.length) size *= 2;
  const bits = new Uint8Array(size);
  const distinct = markRuns(text, bits);
  // Most runs repeat. A bit's place is its hash modulo the size, so the halves can be laid over each other.
  while (size > 1 && 4 * size >= BITS_A_RUN * distinct) {
    size /= 2;
    for (let at = 0; at < size; at++) bits[at] |= bits[at + size];
  }
  return bits.slice(0, size);
}

/** Returns how many bits it set. */
function markRuns(text: string, bits: Uint8Array): number {
  const mask = bits.length - 1;
  let distinct = 0;
  eachRun(text, (hash) => {
    const byte = (hash >>> 3) & mask;
    distinct += (~bits[byte] >>> (hash & 7)) & 1;
    bits[byte] |= 1 << (hash & 7);
  });
  return distinct;
}

/** What says whether a sketch's text may hold `piece`. Nothing if the piece is too short to tell. */
export function sketchTest(piece: string): ((sketch: Sketch) => boolean) | undefined {
  const hashes: number[] = [];
  eachRun(piece, (hash) => hashes.push(hash));
  if (hashes.length === 0) return undefined;
  return (sketch) => hashes.every((hash) => sketch[(hash >>> 3) & (sketch.length - 1)] & (1 << (hash & 7)));
}

function eachRun(text: string, visit: (hash: number) => void): void {
  let run = 0;
  let length = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    // The bit of a space also makes an ASCII letter lower case.
    run = (run << 8) ^ (code | SPACE);
    length = code > SPACE ? length + 1 : 0;
    if (length < RUN) continue;
    const mixed = Math.imul(run, 0x2c1b3c6d);
    visit(mixed ^ (mixed >>> 16));
  }
}
