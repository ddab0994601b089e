import { basename } from 'node:path';
import * as z from 'zod';
import { requireAdmin } from '../../../governance/admin-token.ts';
import { openGate } from '../../../governance/gate.ts';
import {
  deleteEntry,
  type Entry,
  GLOBAL,
  listEntries,
  listProjects,
  scopeOf,
  searchEntries,
} from '../../../memory/entries.ts';
import { deleteFact, listFacts, searchFacts } from '../../../memory/facts.ts';
import { listLocks, releaseLock } from '../../../memory/locks.ts';
import { deleteMarker, listMarkers, placeName, strengthOf } from '../../../memory/markers.ts';
import { valueText } from '../../../memory/presentation.ts';
import { openMemory } from '../../../memory/store.ts';
import type { Database } from '../../../storage/database.ts';
import { clip } from '../../../support/text.ts';
import { governed, quickAction, repositoriesOf, slowAction } from '../action.ts';

const MAX_VALUE_LENGTH = 20_000;

/** The repositories, then projects that have memory and cannot be reached from here, then the global entries. */
export const memoryProjects = quickAction(z.object({}), (_, context) => {
  const titles = new Map<string, string>();
  for (const { family, id } of repositoriesOf(context).primary()) titles.set(family, id);
  for (const project of listProjects(context.engine.service(openMemory))) {
    if (!titles.has(project)) titles.set(project, basename(project.replace(/[\\/]\.git$/, '')));
  }
  titles.set(GLOBAL.project, 'Global');
  return Array.from(titles, ([project, title]) => ({ project, title }));
});

export const memory = slowAction(
  z.object({ project: z.string(), query: z.string().trim().max(1000), limit: z.int().min(1).max(100_000) }),
  ({ project, query, limit }, context) =>
    governed(context, { name: 'memory_list', mutates: false }, () => {
      const database = context.engine.service(openMemory);
      const mentions = (...texts: string[]): boolean => texts.join(' ').toLowerCase().includes(query.toLowerCase());
      const facts = query
        ? searchFacts(database, project, query, limit, { history: true })
        : listFacts(database, project, { history: true }).slice(0, limit);
      return {
        project,
        entries: findEntries(database, project, query, limit).map((entry) => {
          const { session, namespace, key, agent, updatedAt, json } = entry;
          const value = clip(valueText(json), MAX_VALUE_LENGTH);
          return { session, namespace, key, agent, updatedAt, value, scope: scopeOf(entry) };
        }),
        facts: facts.map((fact) => ({ ...fact, anchors: fact.anchors.map(placeName) })),
        locks: listLocks(database, project).filter(({ resource, holder }) => mentions(resource, holder)),
        markers: listMarkers(database, project)
          .map((marker) => ({ ...marker, place: placeName(marker), strength: strengthOf(marker) }))
          .filter(({ place, note, agent, kind }) => mentions(place, note, agent, kind)),
      };
    }),
);

function findEntries(database: Database, project: string, query: string, limit: number): Entry[] {
  if (!query) return listEntries(database, { project, limit });
  const sessions = new Set(listEntries(database, { project }).map(({ session }) => session));
  const owners = Array.from(sessions, (session) => ({ project, session }));
  return owners.length ? searchEntries(database, { owners, query, limit }).map(({ item }) => item) : [];
}

const text = z.string();

export const forget = quickAction(
  z.discriminatedUnion('what', [
    z.object({ what: z.literal('entry'), project: text, session: text, namespace: text, key: text }),
    z.object({ what: z.literal('fact'), project: text, id: z.int() }),
    z.object({ what: z.literal('lock'), project: text, resource: text, holder: text }),
    z.object({ what: z.literal('marker'), project: text, path: text, symbol: text, agent: text }),
  ]),
  (item, context) =>
    governed(context, { name: `memory_delete_${item.what}` }, () => {
      const { engine, session, adminToken } = context;
      const database = engine.service(openMemory);
      if (item.what === 'entry') deleteEntry(database, item);
      else if (item.what === 'fact') deleteFact(database, item.project, item.id);
      else if (item.what === 'marker') deleteMarker(database, item);
      else {
        requireAdmin(engine.service(openGate).database, session.identity, adminToken);
        releaseLock(database, item);
      }
    }),
);
