import { createHash } from 'node:crypto';
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { filesIn } from '../src/storage/listing.ts';

const CACHE = 'node_modules/.cache/pith-dashboard';
// The page shares a few helpers with the program.
const SOURCES = ['package-lock.json', 'dashboard', 'src/support', 'src/search/file-roles.ts'];

/** Builds the page, unless the last build was of the same sources and libraries. */
export async function buildDashboard(destination: string): Promise<void> {
  const files = SOURCES.flatMap(filesIn);
  const hash = createHash('sha256');
  for (const file of files.sort()) hash.update(file).update(readFileSync(file));
  const [built, mark] = [resolve(CACHE, 'page'), join(CACHE, hash.digest('hex'))];
  if (!existsSync(mark)) {
    rmSync(CACHE, { recursive: true, force: true });
    // Under a test runner's NODE_ENV, React would be built for development.
    process.env.NODE_ENV = 'production';
    const { build } = await import('vite');
    await build({ root: 'dashboard', build: { outDir: built } });
    writeFileSync(mark, '');
  }
  cpSync(built, destination, { recursive: true });
}
