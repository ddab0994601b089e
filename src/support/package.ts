import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export { version as VERSION } from '../../package.json';

/** The absolute path of a file that the build produced. */
export function builtFile(...parts: string[]): string {
  // Bundled chunks (dist/chunks) and this source file (src/support) lie equally deep in the package.
  return join(fileURLToPath(new URL('../../dist', import.meta.url)), ...parts);
}
