import { setFlagsFromString } from 'node:v8';
import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads';

// Node's type definitions leave WebAssembly out.
declare const WebAssembly: { Module: new (bytes: Uint8Array) => object };

// A grammar's lexer is one function. To optimise one of 40 KB, V8 needs 100 MB; for one of 300 KB, gigabytes.
const MAX_OPTIMISED_FUNCTION_BYTES = 20 * 1024;
const TIERING_FLAGS = ['wasm-lazy-compilation', 'wasm-dynamic-tiering', 'wasm-tier-up'];
const LOCK_KEY = 'pith:v8-flags';
const CODE_SECTION = 10;

/** V8's flags belong to the process, so its threads share one lock. Call this before starting any. */
export function flagLock(): Int32Array {
  const lock = (getEnvironmentData(LOCK_KEY) as Int32Array | undefined) ?? new Int32Array(new SharedArrayBuffer(4));
  setEnvironmentData(LOCK_KEY, lock);
  return lock;
}

/** A grammar with a huge function gets baseline code only. The parser's core and other grammars are still optimised. */
export function compileGrammar(bytes: Uint8Array): object {
  if (largestFunction(bytes) <= MAX_OPTIMISED_FUNCTION_BYTES) return new WebAssembly.Module(bytes);
  const lock = flagLock();
  while (Atomics.exchange(lock, 0, 1) === 1) Atomics.wait(lock, 0, 1);
  try {
    for (const flag of TIERING_FLAGS) setFlagsFromString(`--no-${flag}`);
    return new WebAssembly.Module(bytes);
  } finally {
    for (const flag of TIERING_FLAGS.toReversed()) setFlagsFromString(`--${flag}`);
    Atomics.store(lock, 0, 0);
    Atomics.notify(lock, 0);
  }
}

function largestFunction(bytes: Uint8Array): number {
  let at = 8;
  const readNumber = (): number => {
    let value = 0;
    for (let shift = 0, byte = 0x80; byte & 0x80; shift += 7) {
      byte = bytes[at++];
      value |= (byte & 0x7f) << shift;
    }
    return value;
  };
  const skipItem = (): number => {
    const size = readNumber();
    at += size;
    return size;
  };
  while (at < bytes.length && bytes[at++] !== CODE_SECTION) skipItem();
  readNumber();
  return Math.max(...Array.from({ length: readNumber() }, skipItem));
}
