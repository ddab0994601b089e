import type { SnapshotFiles } from './project-files.ts';

const MAX_INCLUDED = 1000;

/** Which files include which. It reads only stored imports, since one C file can reach hundreds of headers. */
export class Includes {
  private readonly known = new Map<string, string[]>();

  constructor(private readonly files: SnapshotFiles) {}

  direct(path: string): string[] {
    const included = this.known.get(path) ?? this.read(path);
    this.known.set(path, included);
    return included;
  }

  /** A file and all that it includes, however indirectly. */
  reach(path: string): Set<string> {
    const seen = new Set([path]);
    for (const includer of seen)
      for (const header of this.direct(includer)) if (seen.size < MAX_INCLUDED) seen.add(header);
    return seen;
  }

  /** Whether what is known of a file still holds after an edit of it. */
  holds(path: string): boolean {
    const known = this.known.get(path);
    return !known || known.join('\n') === this.read(path).join('\n');
  }

  private read(path: string): string[] {
    const { snapshot } = this.files;
    const file = snapshot.fileAt(path);
    if (!file) return [];
    return snapshot.imports(file).flatMap(({ module, variant }) => {
      const location = variant === '' ? this.files.moduleAt(file, module) : undefined;
      return location && 'file' in location ? location.file : [];
    });
  }
}
