import type { IndexedFile } from '../../index/snapshot.ts';
import { groupBy } from '../../support/collections.ts';
import type { Draft } from '../operation.ts';

export interface Section {
  /** Left out where it is empty. */
  title: string;
  /** The field of the structured form that takes its items. */
  field?: string;
  /** Says how to get the items that did not fit. */
  more?(hidden: number, shown: number): string;
}

export interface Item {
  section: Section;
  text: string;
  /** A line that the neighbouring items share, such as their path. */
  group?: string;
  data?: unknown;
  file?: IndexedFile;
}

export interface Listing {
  heading: string[];
  /** In the order in which they are shown. */
  sections: Section[];
  /** In the order in which they get room. */
  items: Item[];
  notes?: string[];
  files?: IndexedFile[];
  /** Items to pass over, for the tools that page. */
  offset?: number;
  data(fields: Record<string, unknown[]>, omitted: Record<string, number>): Record<string, unknown>;
}

/** A reply of several lists, each of which counts what the budget left out of it. */
export function listingDraft({ heading, sections, items, notes = [], files = [], offset, data }: Listing): Draft {
  const skipped = offset ?? 0;
  const totals = groupBy(items, ({ section }) => section);
  return {
    parts: Math.max(0, items.length - skipped),
    render(count) {
      const listed = items.slice(skipped, skipped + count);
      const bySection = groupBy(listed, ({ section }) => section);
      const lines = [...heading];
      const fields: Record<string, unknown[]> = {};
      const omitted: Record<string, number> = {};
      for (const section of sections) {
        const { title, field, more } = section;
        const [shown, total] = [bySection.get(section) ?? [], totals.get(section)?.length ?? 0];
        const hidden = total - shown.length;
        if (field) fields[field] = [...(fields[field] ?? []), ...shown.map((item) => item.data)];
        if (field && hidden) omitted[field] = (omitted[field] ?? 0) + hidden;
        if (title && total)
          lines.push(`${title} (${hidden ? `${shown.length} of ` : ''}${total})${shown.length ? ':' : ''}`);
        for (const [group, members] of groupBy(shown, (item) => item.group))
          lines.push(...(group ? [group] : []), ...members.map(({ text }) => text));
        if (hidden && more) lines.push(more(hidden, shown.length));
      }
      const next = offset !== undefined && skipped + count < items.length ? skipped + count : undefined;
      return {
        text: [...lines, ...notes, ...(next === undefined ? [] : [`More: offset=${next}`])].join('\n'),
        data: { ...data(fields, omitted), note: notes.join(' ') || undefined, next_offset: next },
        files: [...new Set([...files, ...listed.flatMap(({ file }) => file ?? [])])],
      };
    },
  };
}
