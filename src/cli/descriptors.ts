import { writeSync } from 'node:fs';
import type { Descriptor } from '../shell/held-output.ts';
import { codeOf } from '../support/error.ts';

/** Blocks, so that a slow reader slows the command down instead of filling memory. False if the reader has gone. */
export function writeFully(descriptor: Descriptor, bytes: Buffer): boolean {
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(descriptor, bytes, written);
    } catch (error) {
      if (codeOf(error) !== 'EAGAIN') return false;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
  return true;
}

export function complain(message: string): void {
  writeFully(2, Buffer.from(`pith: ${message}\n`));
}
