import { writeSync } from 'node:fs';
import type { Descriptor } from '../shell/held-output.ts';
import { codeOf } from '../support/error.ts';

/** Blocks, so that a slow reader slows the command down instead of filling memory. Gives the code of a failure. */
export function writeFully(descriptor: Descriptor, bytes: Buffer): string | undefined {
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(descriptor, bytes, written);
    } catch (error) {
      if (codeOf(error) !== 'EAGAIN') return codeOf(error);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
  return undefined;
}

export function complain(message: string): void {
  writeFully(2, Buffer.from(`pith: ${message}\n`));
}
