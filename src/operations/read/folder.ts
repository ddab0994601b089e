import type { IndexedFile } from '../../index/snapshot.ts';
import { groupBy, sum } from '../../support/collections.ts';
import { plural } from '../../support/text.ts';
import type { OpenRepository } from '../call.ts';
import type { Draft } from '../operation.ts';

/** A folder's indexed files and subfolders with their sizes. `skip` entries are passed over. */
export function folderDraft(opened: OpenRepository, folder: string, skip: number): Draft {
  const prefix = folder && `${folder}/`;
  const isInside = (path: string): boolean => path.startsWith(prefix);
  const files = opened.snapshot.files.filter(({ path }) => isInside(path));
  const indexed = [...groupBy(files, ({ path }) => path.slice(prefix.length).replace(/\/.*/s, '/'))]
    .sort(([a], [b]) => +b.endsWith('/') - +a.endsWith('/'))
    .map(([name, own]) => `${name} ${name.endsWith('/') ? sizeOf(own) : own[0].content.lineCount}`);
  const unread = opened.index
    .skipped()
    .filter(({ path }) => isInside(path) && !/\/./s.test(path.slice(prefix.length)))
    .map(({ path, reason }) => `${path.slice(prefix.length)} (${reason})`);
  const entries = [...indexed, ...unread].slice(skip);
  const path = prefix || './';
  return {
    parts: entries.length,
    render(shown) {
      const nextMode = shown < entries.length ? `map@${skip + shown}` : null;
      const footer = nextMode
        ? [`[cut; next: mode=${nextMode}]`]
        : files.length
          ? []
          : ['Ignored files are not listed.'];
      const text = [`${path}, ${sizeOf(files)}`, ...entries.slice(0, shown), ...footer].join('\n');
      return { text, data: { path, mode: 'folder', text, next_mode: nextMode }, isCut: !!nextMode };
    },
  };
}

function sizeOf(files: IndexedFile[]): string {
  return `${plural(files.length, 'file')}, ${plural(sum(files.map(({ content }) => content.lineCount)), 'line')}`;
}
