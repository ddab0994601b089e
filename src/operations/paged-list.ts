import type { Draft } from './operation.ts';
import { pageData, pageFooter } from './render.ts';

interface ListForm<Item> {
  /** In the plural. Also the field that holds the rows. */
  noun: string;
  heading?: string;
  /** The text when there are no items. */
  empty: string;
  data?: Record<string, unknown>;
  line(item: Item): string;
  row(item: Item): unknown;
}

const MAX_PAGE_ITEMS = 500;

/** As many of the items from `offset` on as fit. */
export function pagedList<Item>(items: Item[], offset: number, form: ListForm<Item>): Draft {
  return {
    parts: Math.min(MAX_PAGE_ITEMS, Math.max(0, items.length - offset)),
    render(shown) {
      const page = { offset, shown, total: items.length };
      const listed = items.slice(offset, offset + shown);
      const lines = items.length ? [...listed.map(form.line), ...pageFooter(page, form.noun)] : [form.empty];
      return {
        text: [form.heading, ...lines].filter(Boolean).join('\n'),
        data: { ...form.data, [form.noun]: listed.map(form.row), ...pageData(page) },
      };
    },
  };
}
