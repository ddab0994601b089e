import * as z from 'zod';
import type { Database } from '../storage/database.ts';
import { messageOf, PithError } from '../support/error.ts';
import { isoTime } from '../support/time.ts';
import { addCheckpoint, type Checkpoint, listCheckpoints } from './checkpoints.ts';
import { checkValueSize, GLOBAL, getEntry, isExpired, listEntries, putEntry, scopeOf } from './entries.ts';
import { addFact, linkFacts, listFacts, type NewFact } from './facts.ts';
import { masked, maskedValue, refuseSecretNames } from './masking.ts';
import { nameText, progressFields } from './names.ts';

const FORMAT = 'pith-memory';
const VERSION = 1;

const time = z.iso.datetime({ offset: true }).transform(Date.parse);
const agent = z.string().max(300).default('import');

const documentSchema = z.object({
  format: z.literal(FORMAT),
  version: z.int().min(1).max(VERSION, 'was written by a newer Pith'),
  entries: z
    .array(
      z
        .object({
          scope: z.enum(['session', 'project', 'global']).default('project'),
          session_id: nameText.optional(),
          namespace: nameText.default('default'),
          key: nameText,
          value: z.unknown().refine((value) => value !== undefined, 'is required'),
          agent,
          updated_at: time.default(Date.now),
          expires_at: time.nullable().default(null),
        })
        .refine(
          ({ scope, session_id }) => (scope === 'session') === !!session_id,
          'session_id goes with session scope',
        ),
    )
    .default([]),
  facts: z
    .array(
      z.object({
        id: z.int(),
        kind: z.enum(['fact', 'decision']),
        topic: nameText,
        text: z.string(),
        agent,
        created_at: time,
        superseded_by: z.int().nullable().default(null),
        anchors: z.array(z.object({ path: z.string(), symbol: z.string(), digest: z.string() })).default([]),
        links: z.array(z.object({ relation: nameText, target: z.int() })).default([]),
      }),
    )
    .default([]),
  checkpoints: z
    .array(
      z.object({ task: nameText, agent, created_at: time, final: z.boolean(), progress: z.object(progressFields) }),
    )
    .default([]),
});

type Document = z.output<typeof documentSchema>;

export interface Imported {
  entries: number;
  facts: number;
  checkpoints: number;
  /** Entries that exist here with another value, and were left as they are. */
  kept: number;
  hadSecrets: boolean;
}

/** A project's memory and the global entries. It names no folder, so it can be imported into any checkout. */
export function exportMemory(database: Database, project: string): object {
  return database.read(() => ({
    format: FORMAT,
    version: VERSION,
    entries: [...new Set([project, GLOBAL.project])]
      .flatMap((owner) => listEntries(database, { project: owner }).reverse())
      .map((entry) => ({
        scope: scopeOf(entry),
        session_id: entry.session || undefined,
        namespace: entry.namespace,
        key: entry.key,
        value: JSON.parse(entry.json),
        agent: entry.agent,
        updated_at: isoTime(entry.updatedAt),
        expires_at: isoTime(entry.expiresAt),
      })),
    facts: listFacts(database, project, { history: true })
      .sort((a, b) => a.id - b.id)
      .map(({ createdAt, supersededBy, links, ...fact }) => ({
        ...fact,
        created_at: isoTime(createdAt),
        superseded_by: supersededBy,
        links: links.filter(({ source }) => source === fact.id).map(({ relation, target }) => ({ relation, target })),
      })),
    checkpoints: listCheckpoints(database, project).map(({ createdAt, isFinal, ...checkpoint }) => ({
      ...checkpoint,
      created_at: isoTime(createdAt),
      final: isFinal,
    })),
  }));
}

/** All of it or none. What is here already is not added again. */
export function importMemory(database: Database, project: string, text: string, { overwrite = false } = {}): Imported {
  const document = parseDocument(text);
  const result: Imported = { entries: 0, facts: 0, checkpoints: 0, kept: 0, hadSecrets: false };
  const safe = <Value>({ value, hadSecrets }: { value: Value; hadSecrets: boolean }): Value => {
    result.hadSecrets ||= hadSecrets;
    return value;
  };
  database.write(() => {
    for (const { scope, session_id, namespace, key, value, agent, updated_at, expires_at } of document.entries) {
      refuseSecretNames({ key, namespace, session_id });
      const json = JSON.stringify(safe(maskedValue(key, value)));
      checkValueSize(json);
      const owner = scope === 'global' ? GLOBAL : { project, session: session_id ?? '' };
      const entry = { ...owner, namespace, key, agent, json, updatedAt: updated_at, expiresAt: expires_at };
      const existing = getEntry(database, entry);
      const standing = existing && !isExpired(existing) ? existing.json : undefined;
      if (isExpired(entry) || standing === json) continue;
      if (standing !== undefined && !overwrite) result.kept++;
      else {
        putEntry(database, entry);
        result.entries++;
      }
    }
    result.facts = importFacts(database, project, safe(masked(document.facts)));
    result.checkpoints = importCheckpoints(database, project, safe(masked(document.checkpoints)));
  });
  return result;
}

function parseDocument(text: string): Document {
  const invalid = (cause: string): PithError => new PithError('invalid_argument', `Not a Pith memory export: ${cause}`);
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw invalid(messageOf(error));
  }
  const { data, error } = documentSchema.safeParse(json);
  if (error) throw invalid(`${error.issues[0].path.join('.') || 'top level'}: ${error.issues[0].message}`);
  return data;
}

function importFacts(database: Database, project: string, facts: Document['facts']): number {
  const identity = ({ createdAt, topic, text }: NewFact): string => JSON.stringify([createdAt, topic, text]);
  const known = new Map(listFacts(database, project, { history: true }).map((fact) => [identity(fact), fact.id]));
  const ids = new Map<number, number>();
  let added = 0;
  for (const written of facts) {
    const fact = { ...written, createdAt: written.created_at };
    if (!known.has(identity(fact))) added++;
    ids.set(fact.id, known.get(identity(fact)) ?? addFact(database, project, fact));
  }
  const idHere = (id: number): number => {
    const here = ids.get(id);
    if (here === undefined)
      throw new PithError('invalid_argument', `The export refers to a fact #${id} that it lacks.`);
    return here;
  };
  for (const { id, links, superseded_by } of facts) {
    for (const { relation, target } of links)
      linkFacts(database, project, { source: idHere(id), relation, target: idHere(target) });
    if (superseded_by === null) continue;
    database.run(
      'UPDATE facts SET supersededBy = coalesce(supersededBy, ?) WHERE id = ?',
      idHere(superseded_by),
      idHere(id),
    );
  }
  return added;
}

function importCheckpoints(database: Database, project: string, checkpoints: Document['checkpoints']): number {
  const identity = ({ task, createdAt, progress }: Checkpoint): string => JSON.stringify([task, createdAt, progress]);
  const known = new Set(listCheckpoints(database, project).map(identity));
  const added = checkpoints
    .map((checkpoint) => ({ ...checkpoint, createdAt: checkpoint.created_at, isFinal: checkpoint.final }))
    .filter((checkpoint) => !known.has(identity(checkpoint)));
  for (const checkpoint of added) addCheckpoint(database, project, checkpoint);
  return added.length;
}
