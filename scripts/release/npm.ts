import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { name, version } from '../../package.json';

export interface LockedPackage {
  folder: string;
  name: string;
  version: string;
  license?: string;
  integrity?: string;
  dev?: boolean;
}

/** The npm that started this script. Run through Node, it needs no shell on Windows. */
export function npmScript(): string {
  if (!process.env.npm_execpath) throw new Error('Start this script with npm run.');
  return process.env.npm_execpath;
}

/** Builds and packs the checkout. Returns the tarball's path. */
export function pack(folder: string): string {
  execFileSync(process.execPath, [npmScript(), 'pack', '--loglevel=error', '--pack-destination', folder]);
  return resolve(folder, `${name}-${version}.tgz`);
}

export function lockedPackages(): LockedPackage[] {
  const { packages } = JSON.parse(readFileSync('package-lock.json', 'utf8')) as {
    packages: Record<string, Omit<LockedPackage, 'folder' | 'name'>>;
  };
  return Object.entries(packages)
    .filter(([folder]) => folder)
    .map(([folder, entry]) => ({ folder, name: folder.replace(/^.*node_modules\//, ''), ...entry }));
}

/** What an install adds beside `dist`: the SQLite addon and its loader. */
export function runtimePackages(): LockedPackage[] {
  return lockedPackages().filter(({ dev }) => !dev);
}
