import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export { version as VERSION } from '../../package.json';

/** The absolute path of a file that the build produced. */
export function builtFile(...parts: string[]): string {
  // Bundled chunks (dist/chunks) and this source file (src/support) lie equally deep in the package.
  return join(fileURLToPath(new URL('../../dist', import.meta.url)), ...parts);
}

/** Names the code on disk: the entry point holds a hash of the program. Empty while it is being replaced. */
export function installedBuild(): string {
  try {
    return readFileSync(builtFile('pith.js'), 'utf8') + readFileSync(builtFile('index-format'), 'utf8');
  } catch {
    return '';
  }
}
