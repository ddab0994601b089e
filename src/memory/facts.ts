import type { Database } from '../storage/database.ts';
import { PithError } from '../support/error.ts';
import { type Place, placeName } from './markers.ts';
import { rankRows } from './ranking.ts';
import { searchTerms, tagOf } from './terms.ts';

/** The code that a fact is about, with a digest of that code when the fact was written. */
export interface Anchor extends Place {
  digest: string;
}

export interface Link {
  source: number;
  relation: string;
  target: number;
}

export interface NewFact {
  kind: 'fact' | 'decision';
  topic: string;
  text: string;
  agent: string;
  createdAt: number;
  anchors: Anchor[];
}

export interface Fact extends NewFact {
  id: number;
  supersededBy: number | null;
  /** To it and from it. */
  links: Link[];
}

type Row = Omit<Fact, 'anchors' | 'links'> & { anchors: string; links: string; terms: string };

const SELECT = `SELECT id, kind, topic, text, agent, createdAt, supersededBy, terms,
  (SELECT json_group_array(json_object('path', path, 'symbol', symbol, 'digest', digest))
   FROM fact_anchors WHERE fact = id) AS anchors,
  (SELECT json_group_array(json_object('source', source, 'relation', relation, 'target', target))
   FROM fact_links WHERE source = id OR target = id) AS links
  FROM facts`;

export function addFact(database: Database, project: string, fact: NewFact): number {
  const { kind, topic, text, agent, createdAt, anchors } = fact;
  const terms = searchTerms([tagOf(project)], topic, [text, ...anchors.map(placeName)]);
  return database.write(() => {
    const values = [project, kind, topic, text, agent, createdAt, terms];
    const { lastId } = database.run('INSERT INTO facts VALUES (NULL, ?, ?, ?, ?, ?, ?, NULL, ?)', ...values);
    for (const { path, symbol, digest } of anchors) {
      database.run('INSERT OR IGNORE INTO fact_anchors VALUES (?, ?, ?, ?)', lastId, path, symbol, digest);
    }
    return lastId;
  });
}

/** The old fact stays, as history. Two agents cannot both replace one fact. */
export function supersede(database: Database, project: string, old: number, successor: number): void {
  const { supersededBy } = getFact(database, project, old);
  if (supersededBy !== null) {
    throw new PithError('already_superseded', `#${old} is already superseded by #${supersededBy}. Read that first.`);
  }
  database.run('UPDATE facts SET supersededBy = ? WHERE id = ?', successor, old);
}

export function linkFacts(database: Database, project: string, { source, relation, target }: Link): void {
  if (source === target) throw new PithError('invalid_argument', 'A fact cannot be related to itself.');
  for (const id of [source, target]) getFact(database, project, id);
  database.run('INSERT OR IGNORE INTO fact_links VALUES (?, ?, ?)', source, relation, target);
}

export function getFact(database: Database, project: string, id: number): Fact {
  const row = database.get<Row>(`${SELECT} WHERE id = ? AND project = ?`, id, project);
  if (!row) throw new PithError('not_found', `This project has no fact #${id}.`);
  return fromRow(row);
}

/** By topic, newest first within each. */
export function listFacts(database: Database, project: string, { history = false } = {}): Fact[] {
  const sql = `${SELECT} WHERE project = ? AND (? OR supersededBy IS NULL) ORDER BY topic, id DESC`;
  return database.all<Row>(sql, project, +history).map(fromRow);
}

/** The standing facts about code in these files, newest first. */
export function factsAbout(database: Database, project: string, paths: string[]): Fact[] {
  const sql = `${SELECT} WHERE +project = ? AND +supersededBy IS NULL
    AND id IN (SELECT fact FROM fact_anchors WHERE path IN (SELECT value FROM json_each(?))) ORDER BY id DESC`;
  return database.all<Row>(sql, project, JSON.stringify(paths)).map(fromRow);
}

export function searchFacts(
  database: Database,
  project: string,
  query: string,
  limit: number,
  { history = false } = {},
): Fact[] {
  const sql = `${SELECT} WHERE id IN (SELECT value FROM json_each(?)) AND +project = ? AND (? OR supersededBy IS NULL)`;
  const corpus = {
    table: 'facts' as const,
    owners: [tagOf(project)],
    load: (ids: number[]) => database.all<Row>(sql, JSON.stringify(ids), project, +history),
    textOf: ({ text }: Row) => text,
  };
  return database.read(() => rankRows(database, corpus, query, limit)).map(({ item }) => fromRow(item));
}

/** What it superseded passes to its successor; without one, that stands again. */
export function deleteFact(database: Database, project: string, id: number): void {
  database.write(() => {
    database.run(
      'UPDATE facts SET supersededBy = ? WHERE supersededBy = ?',
      getFact(database, project, id).supersededBy,
      id,
    );
    database.run('DELETE FROM facts WHERE id = ?', id);
  });
}

function fromRow({ anchors, links, terms: _, ...rest }: Row): Fact {
  return { ...rest, anchors: JSON.parse(anchors), links: JSON.parse(links) };
}
