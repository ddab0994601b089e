import type { ProjectFiles, Rules } from '../rules.ts';
import { folderOf, joinPath } from './paths.ts';

/** The longest name first, so that a nested module wins. */
function modules(project: ProjectFiles): { name: string; folder: string }[] {
  const found = project.named('go.mod').flatMap((path) => {
    const name = /^module\s+"?([^\s"]+)/m.exec(project.read(path) ?? '')?.[1];
    return name ? [{ name, folder: folderOf(path) }] : [];
  });
  return found.sort((a, b) => b.name.length - a.name.length);
}

export const go: Partial<Rules> = {
  packages: 'folder',
  findModule(project, _fromPath, specifier) {
    const module = project.derived(modules).find(({ name }) => `${specifier}/`.startsWith(`${name}/`));
    const folder = module && joinPath(module.folder, specifier.slice(module.name.length));
    return folder !== undefined && project.hasFolder(folder) ? { package: folder } : undefined;
  },
  importedAs: (specifier) => [specifier.replace(/[/.]v\d+$/, '').replace(/^.*\/(go-)?|[-.]go$/g, ''), specifier],
  moduleAliases: (project) => project.derived(modules).map(({ name }) => name),
  unboundNames: 'external',
  self: [],
  parent: [],
  selfTypes: [],
  openTypes: true,
  structural: true,
  typeFunctions: ['make', 'new'],
  identityFunctions: ['append', 'OnceValue', 'OnceValues'],
  loopsGiveKeys: true,
  namedResults: true,
  squareGenerics: true,
};
