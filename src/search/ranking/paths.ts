import type { IndexedFile, Snapshot } from '../../index/snapshot.ts';
import { Vocabulary } from '../../index/words.ts';
import { appendTo, groupBy, memoized } from '../../support/collections.ts';
import { type FileRole, roleOf } from '../file-roles.ts';
import { withoutExtension } from '../language/clues.ts';

export interface PathFacts {
  role: FileRole;
  /** The path without its extension; for `a/index.ts` and the like, the folder's. */
  module: string;
  /** The last part of `module`. */
  stem: string;
  /** Named `index`, `__init__`, `mod` or the like. */
  isFolderEntry: boolean;
  depth: number;
}

const FOLDER_ENTRY = /\/(index|__init__|mod|init)$/;
const vocabulary = new Vocabulary();

export function termsIn(text: string): string[] {
  const terms = new Set<string>();
  vocabulary.scan(text, 0, text.length, (term) => terms.add(vocabulary.terms[term]));
  return [...terms];
}

/** Files by the words in one part of their path. Names repeat, so each is split once, and lists are made when asked for. */
export class FilesByWord {
  private readonly partsByName = new Map<string, string[]>();
  private readonly namesByTerm = new Map<string, string[]>();
  private readonly lists = new Map<string, number[]>();

  constructor(readonly filesByPart: Map<string, number[]>) {
    for (const part of filesByPart.keys()) for (const name of part.split('/')) appendTo(this.partsByName, name, part);
    // No word runs across a line break, so one scan serves all names.
    const names = [...this.partsByName.keys()];
    const text = names.join('\n');
    let [at, end] = [0, names[0]?.length];
    vocabulary.scan(text, 0, text.length, (term, start) => {
      while (start > end) end += 1 + names[++at].length;
      appendTo(this.namesByTerm, vocabulary.terms[term], names[at]);
    });
  }

  with(term: string): number[] {
    const names = this.namesByTerm.get(term);
    if (names && !this.lists.has(term)) {
      const parts = new Set(names.flatMap((name) => this.partsByName.get(name) as string[]));
      this.lists.set(
        term,
        [...parts].flatMap((part) => this.filesByPart.get(part) as number[]),
      );
    }
    return this.lists.get(term) ?? [];
  }
}

/** What the paths of a snapshot say, by file number. */
export class Paths {
  readonly isSource: Uint8Array;
  readonly isTest: Uint8Array;
  private readonly roles: FileRole[];
  private words?: { stems: FilesByWord; folders: FilesByWord };

  constructor(private readonly files: IndexedFile[]) {
    this.roles = files.map(({ path }) => roleOf(path));
    this.isSource = new Uint8Array(this.roles.map((role) => +(role === 'source')));
    this.isTest = new Uint8Array(this.roles.map((role) => +(role === 'test')));
  }

  get stems(): FilesByWord {
    return this.byWord().stems;
  }

  get folders(): FilesByWord {
    return this.byWord().folders;
  }

  factsOf(file: number): PathFacts {
    const { path } = this.files[file];
    const module = moduleOf(path);
    return {
      role: this.roles[file],
      module,
      stem: module.slice(module.lastIndexOf('/') + 1),
      isFolderEntry: module !== withoutExtension(path),
      depth: module.split('/').length,
    };
  }

  areThoseOf(files: IndexedFile[]): boolean {
    return files.length === this.files.length && this.files.every(({ path, id }) => path === files[id].path);
  }

  private byWord(): { stems: FilesByWord; folders: FilesByWord } {
    if (this.words) return this.words;
    const modules = this.files.map(({ path }) => moduleOf(path));
    const by = (partOf: (module: string) => string): FilesByWord =>
      new FilesByWord(groupBy(modules.keys(), (file) => partOf(modules[file])));
    this.words = {
      stems: by((module) => module.slice(module.lastIndexOf('/') + 1)),
      folders: by((module) => module.slice(0, module.lastIndexOf('/') + 1)),
    };
    return this.words;
  }
}

function moduleOf(path: string): string {
  return withoutExtension(path).replace(FOLDER_ENTRY, '');
}

// Most edits add and remove no file.
const latest = new WeakMap<object, Paths>();

export const pathsOf = memoized(({ files, origin }: Snapshot) => {
  const before = latest.get(origin);
  const paths = before?.areThoseOf(files) ? before : new Paths(files);
  latest.set(origin, paths);
  return paths;
});
