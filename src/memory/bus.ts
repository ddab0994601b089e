import type { Database } from '../storage/database.ts';
import { DAY_MS, MINUTE_MS } from '../support/time.ts';

export interface Presence {
  agent: string;
  status: string;
  seenAt: number;
}

export interface Message {
  id: number;
  sender: string;
  recipient: string | null;
  text: string;
  createdAt: number;
}

const PRESENT_FOR_MS = 30 * MINUTE_MS;
const MESSAGE_LIFE_MS = 7 * DAY_MS;
/** A newcomer has no use for what was said to everyone long before it came. */
const BROADCAST_LIFE_MS = DAY_MS;

/** Without `status`, the earlier one stands. */
export function announce(database: Database, project: string, agent: string, status?: string): void {
  const now = Date.now();
  database.write(() => {
    database.run('DELETE FROM messages WHERE createdAt < ?', now - MESSAGE_LIFE_MS);
    database.run('DELETE FROM presence WHERE seenAt < ?', now - MESSAGE_LIFE_MS);
    database.run(
      `INSERT INTO presence VALUES (?1, ?2, coalesce(?3, ''), ?4, 0)
       ON CONFLICT DO UPDATE SET status = coalesce(?3, status), seenAt = ?4`,
      project,
      agent,
      status ?? null,
      now,
    );
  });
}

export function listPresence(database: Database, project: string): Presence[] {
  const sql = 'SELECT agent, status, seenAt FROM presence WHERE project = ? AND seenAt > ? ORDER BY seenAt DESC, agent';
  return database.all<Presence>(sql, project, Date.now() - PRESENT_FOR_MS);
}

export function sendMessage(
  database: Database,
  project: string,
  message: Pick<Message, 'sender' | 'recipient' | 'text'>,
): number {
  const values = [project, message.sender, message.recipient, message.text, Date.now()];
  return database.run('INSERT INTO messages VALUES (NULL, ?, ?, ?, ?, ?)', ...values).lastId;
}

/** Oldest first: what the agent has not read, or with `since` everything after that id. */
export function messagesFor(database: Database, project: string, agent: string, since?: number): Message[] {
  return database.all<Message>(
    `SELECT id, sender, recipient, text, createdAt FROM messages
     WHERE project = ?1 AND id > coalesce(?4, (SELECT readUpTo FROM presence WHERE project = ?1 AND agent = ?2), 0)
       AND (recipient IN (?2, ?3) OR recipient IS NULL AND sender != ?2 AND createdAt > ?5)
     ORDER BY id`,
    project,
    agent,
    agent.slice(agent.indexOf('/') + 1),
    since ?? null,
    Date.now() - BROADCAST_LIFE_MS,
  );
}

export function markRead(database: Database, project: string, agent: string, upTo: number): void {
  database.run('UPDATE presence SET readUpTo = max(readUpTo, ?) WHERE project = ? AND agent = ?', upTo, project, agent);
}
