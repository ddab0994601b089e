import { OTHER_CODE } from '../languages/table.ts';
import { roleOf } from '../search/file-roles.ts';
import { countBy } from '../support/collections.ts';
import { plural } from '../support/text.ts';
import type { PathFilter } from '../workspace/path-filter.ts';
import type { OpenRepository } from './call.ts';

/** What a search could not look at, so that finding nothing is not mistaken for there being nothing. */
export function unsearchedNote({ index, snapshot }: OpenRepository, filter: PathFilter | undefined): string[] {
  // Nobody expects text in an image, unless they name it.
  const skipped = index
    .skipped()
    .filter(({ path, reason }) => filter?.(path.replace(/\/$/, '')) ?? reason !== 'binary');
  if (skipped.length === 0) {
    const isEmpty = !snapshot.files.some(({ path }) => filter?.(path) ?? true);
    return isEmpty
      ? [`No indexed file ${filter ? 'matches that path' : 'exists'}; ignored files are not searched.`]
      : [];
  }
  if (skipped.length <= 3)
    return [`Not searched: ${skipped.map(({ path, reason }) => `${path} (${reason})`).join(', ')}.`];
  const reasons = Object.entries(countBy(skipped, ({ reason }) => reason)).map(
    ([reason, count]) => `${count} ${reason}`,
  );
  return [`Not searched: ${reasons.join(', ')}. get_index_status lists them.`];
}

/** Source files whose symbols may be missing for want of a grammar. */
export function unparsedNote({ snapshot }: OpenRepository, filter: PathFilter | undefined): string[] {
  const unparsed = snapshot.files.filter(
    ({ path, language, size }) =>
      language === OTHER_CODE &&
      size > 0 &&
      /[^/]\.\w+$/.test(path) &&
      roleOf(path) === 'source' &&
      (filter?.(path) ?? true),
  );
  if (unparsed.length === 0) return [];
  const extensions = Object.keys(countBy(unparsed, ({ path }) => path.slice(path.lastIndexOf('.')))).slice(0, 5);
  return [
    `No grammar for ${plural(unparsed.length, 'file')} (${extensions.join(' ')}), whose symbols are only guessed by pattern.`,
  ];
}
