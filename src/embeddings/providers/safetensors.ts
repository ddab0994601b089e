export interface Tensor {
  shape: number[];
  /** The value at a position in row-major order. */
  at(index: number): number;
}

interface Entry {
  dtype: string;
  shape: number[];
  data_offsets: [start: number, end: number];
}

const READERS: Record<string, ((data: DataView, index: number) => number) | undefined> = {
  F64: (data, index) => data.getFloat64(index * 8, true),
  F32: (data, index) => data.getFloat32(index * 4, true),
  F16: (data, index) => fromHalf(data.getUint16(index * 2, true)),
  I64: (data, index) => Number(data.getBigInt64(index * 8, true)),
  I32: (data, index) => data.getInt32(index * 4, true),
  I8: (data, index) => data.getInt8(index),
};

const HALF_STEPS = Float64Array.from({ length: 32 }, (_, exponent) => 2 ** (Math.max(exponent, 1) - 25));

/** Values are decoded when they are read, because a query needs only a few rows. */
export function readTensor(file: Buffer, name: string): Tensor | undefined {
  const dataStart = 8 + Number(file.readBigUInt64LE(0));
  const entry = (JSON.parse(file.toString('utf8', 8, dataStart)) as Record<string, Entry | undefined>)[name];
  if (!entry) return undefined;
  const read = READERS[entry.dtype];
  if (!read) throw new Error(`its ${name} are of type ${entry.dtype}`);
  const [start, end] = entry.data_offsets;
  if (dataStart + end > file.length) throw new Error('its weights are cut short');
  const data = new DataView(file.buffer, file.byteOffset + dataStart + start, end - start);
  return { shape: entry.shape, at: (index) => read(data, index) };
}

// Node 20 has no 16-bit floats.
function fromHalf(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const magnitude = ((bits & 1023) + (exponent ? 1024 : 0)) * HALF_STEPS[exponent];
  return bits & 0x8000 ? -magnitude : magnitude;
}
