/** The scan reads this many values at once. */
const LANES = 16;
const SCALE_BYTES = 4;

export function paddedLength(dimensions: number): number {
  return Math.ceil(dimensions / LANES) * LANES;
}

export function rowBytes(dimensions: number): number {
  return paddedLength(dimensions) + SCALE_BYTES;
}

/** A vector as it is stored and scanned: one signed byte a value, then the factor that gives those length 1. */
export function toRow(vector: ArrayLike<number>): Uint8Array {
  const row = new Uint8Array(rowBytes(vector.length));
  let largest = 0;
  for (let at = 0; at < vector.length; at++) largest = Math.max(largest, Math.abs(vector[at]));
  if (largest === 0) return row;
  const scale = 127 / largest;
  let squares = 0;
  for (let at = 0; at < vector.length; at++) {
    const value = Math.floor(vector[at] * scale + 0.5);
    row[at] = value;
    squares += value * value;
  }
  new DataView(row.buffer).setFloat32(row.length - SCALE_BYTES, 1 / Math.sqrt(squares), true);
  return row;
}

/** 0 for the zero vector, so that it is similar to nothing. */
export function inverseLength(vector: ArrayLike<number>): number {
  let squares = 0;
  for (let at = 0; at < vector.length; at++) squares += vector[at] * vector[at];
  return squares && 1 / Math.sqrt(squares);
}

export function addScaled(target: Float32Array, vector: Float32Array, factor: number): void {
  for (let at = 0; at < target.length; at++) target[at] += factor * vector[at];
}
