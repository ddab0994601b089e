import { readFileSync, writeFileSync } from 'node:fs';
import loadWabt from 'wabt';

/** Assembles a WebAssembly text file. */
export async function assemble(source: string, target: string): Promise<void> {
  const module = (await loadWabt()).parseWat(source, readFileSync(source, 'utf8'));
  module.validate();
  writeFileSync(target, module.toBinary({}).buffer);
}
