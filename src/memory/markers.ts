import type { Database } from '../storage/database.ts';
import { HOUR_MS } from '../support/time.ts';

const LIFE_HOURS = { claimed: 1, done: 8, stuck: 4, hot: 2, avoid: 24 } as const;
/** A marker is gone once its strength has halved this often. */
const HALVINGS = 3;

export type MarkerKind = keyof typeof LIFE_HOURS;

/** A file, or with `symbol` (a qualified name) one definition in it. */
export interface Place {
  path: string;
  symbol: string;
}

export interface Marker extends Place {
  project: string;
  agent: string;
  kind: MarkerKind;
  note: string;
  createdAt: number;
  expiresAt: number;
}

export function placeName({ path, symbol }: Place): string {
  return symbol ? `${path}:${symbol}` : path;
}

/** An agent has one marker on a place, so `done` replaces its `claimed`. */
export function setMarker(
  database: Database,
  marker: Omit<Marker, 'createdAt' | 'expiresAt'>,
  seconds?: number,
): Marker {
  const { project, path, symbol, agent, kind, note } = marker;
  const createdAt = Date.now();
  const expiresAt = createdAt + (seconds === undefined ? LIFE_HOURS[kind] * HOUR_MS : Math.ceil(seconds * 1000));
  database.write(() => {
    database.run('DELETE FROM markers WHERE expiresAt <= ?', createdAt);
    const values = [project, path, symbol, agent, kind, note, createdAt, expiresAt];
    database.run('INSERT OR REPLACE INTO markers VALUES (?, ?, ?, ?, ?, ?, ?, ?)', ...values);
  });
  return { ...marker, createdAt, expiresAt };
}

export function deleteMarker(
  database: Database,
  marker: Pick<Marker, 'project' | 'path' | 'symbol' | 'agent'>,
): boolean {
  const sql = 'DELETE FROM markers WHERE project = ? AND path = ? AND symbol = ? AND agent = ?';
  return database.run(sql, marker.project, marker.path, marker.symbol, marker.agent).changes > 0;
}

/** Strongest first. */
export function listMarkers(database: Database, project: string): Marker[] {
  return database.all<Marker>(
    'SELECT * FROM markers WHERE project = ?1 AND expiresAt > ?2 ORDER BY (?2 - createdAt) * 1.0 / (expiresAt - createdAt)',
    project,
    Date.now(),
  );
}

/** From 1 when new down to 1/8 as it goes. */
export function strengthOf({ createdAt, expiresAt }: Marker): number {
  return Math.round(100 * 2 ** ((-HALVINGS * (Date.now() - createdAt)) / (expiresAt - createdAt))) / 100;
}
