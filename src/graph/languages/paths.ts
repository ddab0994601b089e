import { posix } from 'node:path';
import type { ModuleLocation, ProjectFiles } from '../rules.ts';

/** Empty for the root. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function joinPath(...parts: string[]): string {
  return posix.join('.', ...parts).replace(/^\.$|^\.\/$|\/$/, '');
}

/** The folders that hold a path, the nearest first and the root last. */
export function foldersAbove(path: string): string[] {
  const folders = [folderOf(path)];
  while (folders[folders.length - 1]) folders.push(folderOf(folders[folders.length - 1]));
  return folders;
}

/** The candidate that shares most folders with `path`; the first among equals. */
export function nearest<T>(path: string, candidates: T[], pathOf: (candidate: T) => string): T | undefined {
  if (candidates.length < 2) return candidates[0];
  for (const folder of foldersAbove(path)) {
    const found = candidates.find((candidate) => !folder || pathOf(candidate).startsWith(`${folder}/`));
    if (found) return found;
  }
  return undefined;
}

/** For a language with no lookup of its own: the file of the importer's kind whose path ends as the specifier does. */
export function findBySuffix(project: ProjectFiles, fromPath: string, specifier: string): ModuleLocation | undefined {
  const extension = posix.extname(fromPath);
  const asPath = specifier.includes('/') ? specifier : specifier.replace(/::|[.\\]/g, '/');
  const tails = [
    specifier,
    asPath + extension,
    ...['init', 'index', 'mod'].map((name) => `${asPath}/${name}${extension}`),
  ];
  for (const tail of tails) {
    const named = project.named(posix.basename(tail));
    if (named.length === 0) continue;
    const sibling = joinPath(folderOf(fromPath), tail);
    if (named.includes(sibling)) return { file: sibling };
    const suffix = `/${tail.replace(/^(\.*\/)+/, '')}`;
    const matches = named.filter((path) => `/${path}`.endsWith(suffix));
    const file = nearest(fromPath, matches, (path) => path);
    if (file) return { file };
  }
  return undefined;
}
