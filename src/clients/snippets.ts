import { groupBy } from '../support/collections.ts';
import { currentPlace, type Place } from './client.ts';
import type { Edit } from './edits.ts';
import { CLIENTS } from './table.ts';
import { hasScope, type Target, type TargetOptions, targetOf } from './targets.ts';

export interface Snippet {
  file: string;
  purposes: Edit['purpose'][];
  /** The whole file, if it held only Pith's part. */
  text: string;
}

export interface ClientConfig extends Pick<Target, 'id' | 'title' | 'advice'> {
  snippets: Snippet[];
}

/** The copy-ready config of each client that has the scope. It opens none of their files. */
export function clientConfigs(options: TargetOptions = {}, place: Place = currentPlace()): ClientConfig[] {
  return CLIENTS.filter(({ id }) => hasScope(id, options.scope ?? 'user')).map(({ id }) => {
    const target = targetOf(id, place, options);
    return { id, title: target.title, advice: target.advice, snippets: snippetsOf(target) };
  });
}

export function snippetsOf({ edits }: Target): Snippet[] {
  const wanted = edits.filter((edit) => edit.apply('') !== '');
  return [...groupBy(wanted, ({ file }) => file)].map(([file, group]) => ({
    file,
    purposes: group.map(({ purpose }) => purpose),
    text: group.reduce((text, edit) => edit.apply(text), ''),
  }));
}
