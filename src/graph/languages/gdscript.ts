import type { ModuleLocation, ProjectFiles, Rules } from '../rules.ts';
import { findBySuffix, nearest } from './paths.ts';

export const gdscript: Partial<Rules> = {
  lineComment: '#',
  implicitSelf: true,
  filesAreTypes: true,
  modulePaths: true,
  findModule: (project, fromPath, specifier) =>
    /^\w+$/.test(specifier) ? scriptOfClass(project, fromPath, specifier) : findBySuffix(project, fromPath, specifier),
};

/** The script with this `class_name`, among those named after the class or its last words. */
function scriptOfClass(project: ProjectFiles, fromPath: string, name: string): ModuleLocation | undefined {
  if (!/^[A-Z]/.test(name)) return undefined;
  const words = name.split(/(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z])/).map((word) => word.toLowerCase());
  const stems = [name, ...words.map((_, index) => words.slice(index).join('_'))];
  const declaration = new RegExp(`^[^#\\n]*\\bclass_name +${name}\\b`, 'm');
  const scripts = stems.flatMap((stem) => project.named(`${stem}.gd`));
  const declaring = scripts.filter((path) => declaration.test(project.read(path) ?? ''));
  const file = nearest(fromPath, declaring, (path) => path);
  return file ? { file } : undefined;
}
