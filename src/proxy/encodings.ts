import zlib from 'node:zlib';
import { Decompress } from 'fzstd';

/** Above what any provider accepts or sends. */
export const MAX_BODY_BYTES = 128 * 1024 * 1024;

// A stream that was cut still gives what it had.
const { Z_SYNC_FLUSH, BROTLI_OPERATION_FLUSH } = zlib.constants;
const unzip = (bytes: Buffer): Buffer =>
  zlib.unzipSync(bytes, { maxOutputLength: MAX_BODY_BYTES, finishFlush: Z_SYNC_FLUSH });

function unzstd(bytes: Buffer): Buffer {
  const chunks: Buffer[] = [];
  let size = 0;
  new Decompress((chunk) => {
    size += chunk.length;
    if (size > MAX_BODY_BYTES) throw new RangeError('The body is too large.');
    chunks.push(Buffer.from(chunk));
  }).push(bytes, true);
  return Buffer.concat(chunks);
}

const DECODERS = new Map<string, (bytes: Buffer) => Buffer>([
  ['identity', (bytes) => bytes],
  ['gzip', unzip],
  ['deflate', unzip],
  [
    'br',
    (bytes) =>
      zlib.brotliDecompressSync(bytes, { maxOutputLength: MAX_BODY_BYTES, finishFlush: BROTLI_OPERATION_FLUSH }),
  ],
  ['zstd', unzstd],
]);

/** A body without its `Content-Encoding`, or nothing if that is unknown or the body is damaged. */
export function decodeBody(bytes: Buffer, encoding = 'identity'): Buffer | undefined {
  try {
    return DECODERS.get(encoding.toLowerCase())?.(bytes);
  } catch {
    return undefined;
  }
}
