import { join } from 'node:path';
import { HandleStore, handleFor, type StoreLimits } from '../storage/handle-store.ts';
import { PithError } from '../support/error.ts';
import { clip } from '../support/text.ts';

const DEFAULT_LIMITS = { keep_hours: 72, max_store_bytes: 256 * 1024 * 1024 };

export function handleOf(output: string): string {
  return handleFor('sh:', output);
}

export function isHandle(text: string): boolean {
  return /^sh:\d{12}$/.test(text);
}

/** The originals of shortened outputs. */
export class RecoveryStore extends HandleStore {
  constructor(stateFolder: string, limits: Partial<StoreLimits> = {}) {
    super(join(stateFolder, 'shell-output'), { ...DEFAULT_LIMITS, ...limits });
  }

  override save(output: string, handle: string = handleOf(output)): string | undefined {
    return super.save(output, handle);
  }

  read(handle: string): string {
    if (!isHandle(handle)) {
      throw new PithError('invalid_argument', `"${clip(handle, 60)}" is not a handle. One looks like sh:123456789012.`);
    }
    const output = this.find(handle);
    if (output !== undefined) return output;
    throw new PithError(
      'not_found',
      `No output is kept under ${handle}. Outputs last ${this.limits.keep_hours} hours, or until the store is full; run the command again.`,
    );
  }
}
