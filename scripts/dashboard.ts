import { createHash } from 'node:crypto';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

const CACHE = 'node_modules/.cache/pith-dashboard';
// The page shares a few helpers with the program.
const SOURCES = ['dashboard', 'src/support'];

/** Builds the page, unless the last build was of the same sources and libraries. */
export async function buildDashboard(destination: string): Promise<void> {
  const files = SOURCES.flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name)),
  );
  const hash = createHash('sha256');
  for (const file of ['package-lock.json', ...files.sort()]) {
    if (statSync(file).isFile()) hash.update(file).update(readFileSync(file));
  }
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
