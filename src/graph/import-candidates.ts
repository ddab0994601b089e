import { posix } from 'node:path';
import type { IndexedFile, Snapshot } from '../index/snapshot.ts';
import { importKey, specifierKey } from '../languages/references.ts';
import { termsIn } from '../search/ranking/paths.ts';
import { floorIndex, once } from '../support/collections.ts';
import { isKin } from './languages/index.ts';
import { folderOf } from './languages/paths.ts';
import type { FileModel } from './model/model.ts';
import type { Rules } from './rules.ts';

type Finder = (path: string, isWanted?: (file: IndexedFile) => boolean) => IndexedFile[];

/** Finds, among the kin of `from`, every file in which an import may name the module at a path. No file is read. */
export function importCandidates({ workspace, rules }: FileModel): Finder {
  const { snapshot, files: project } = workspace;
  const holders = new Map<string, { files: IndexedFile[]; paths: string[] }>();
  const holding = (key: string, folder = ''): IndexedFile[] => {
    let known = holders.get(key);
    if (!known) {
      const files = snapshot.filesWith(key).filter((file) => isKin(file, rules));
      known = { files, paths: files.map(({ path }) => path) };
      holders.set(key, known);
    }
    if (!folder) return known.files;
    // `0` is the character after `/`.
    const [first, last] = [floorIndex(known.paths, `${folder}/`), floorIndex(known.paths, `${folder}0`)];
    return known.files.slice(first + 1, last + 1);
  };
  const keyOf = rules.modulesAt ? specifierKey : importKey;
  const aliased = once(() => [...new Set(rules.moduleAliases?.(project).flatMap((alias) => holding(keyOf(alias))))]);

  const byPlace = (module: string): IndexedFile[][] => {
    const [folder, name] = [folderOf(module), posix.basename(module)];
    return [
      holding(specifierKey('.'), module),
      holding(specifierKey(`./${name}`), folder),
      holding(specifierKey(`./${posix.basename(folder)}/${name}`)),
      holding(specifierKey(`/${name}`)),
      holding(specifierKey(posix.parse(name).name)),
    ];
  };
  const byName = (path: string): IndexedFile[][] => [
    ...spellingsOf(path, rules).map((spelling) => holding(importKey(spelling))),
    namingBare(snapshot, posix.basename(path)).filter((file) => isKin(file, rules)),
  ];
  return (path, isWanted = () => true) => {
    const lists = rules.modulesAt?.(project, path).flatMap(byPlace) ?? byName(path);
    return [...new Set([...lists, aliased()].flatMap((files) => files.filter(isWanted)))];
  };
}

/** How a specifier that leads to a path may end. */
export function spellingsOf(path: string, { linksDefinitions }: Rules): string[] {
  return [`/${path}`, ...(linksDefinitions ? [] : path.split('/').slice(0, -1)), ''];
}

/** The files of other languages in which an import may spell a file's name, as a script's does a style sheet's. */
export function foreignCandidates({ workspace: { snapshot }, rules, path }: FileModel): IndexedFile[] {
  const naming = [...snapshot.filesWith(importKey(`/${path}`)), ...namingBare(snapshot, posix.basename(path))];
  return [...new Set(naming)].filter((file) => !isKin(file, rules));
}

/** The key of an import with no folder, such as `"cart.h"`, tells only its extension. Its words tell the rest. */
function namingBare(snapshot: Snapshot, name: string): IndexedFile[] {
  const files = snapshot.filesWith(importKey(name));
  if (files.length === 0) return files;
  const holders = termsIn(name).map((term) => new Set(snapshot.filesWith(term)));
  return files.filter((file) => holders.every((holding) => holding.has(file)));
}
