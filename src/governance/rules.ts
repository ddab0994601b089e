import type { Database } from '../storage/database.ts';

export const POLICIES = ['full', 'read_only', 'custom'] as const;

/** The emergency halt is a pause of this name, which no agent can have and every agent answers to. */
export const EVERYONE = '';

export interface Rule {
  paused: boolean;
  blocked: boolean;
  policy: (typeof POLICIES)[number];
  /** What the custom policy allows. */
  tools: string[];
  reason: string | null;
}

export interface AgentStatus extends Omit<Rule, 'paused' | 'blocked'> {
  agent: string;
  state: 'active' | 'paused' | 'blocked';
  calls: number;
  seenAt: number | null;
}

type Row = Omit<Rule, 'paused' | 'blocked' | 'tools'> & {
  agent: string;
  paused: number;
  blocked: number;
  tools: string;
};

const UNRESTRICTED: Rule = { paused: false, blocked: false, policy: 'full', tools: [], reason: null };

export function ruleFor(database: Database, agent: string): Rule {
  const row = database.get<Row>('SELECT * FROM rules WHERE agent = ?', agent);
  return row ? fromRow(row) : UNRESTRICTED;
}

/** The rules that reach an agent, the emergency halt first. `team/tests` also answers to `team` and to `tests`. */
export function rulesFor(database: Database, agent: string): (Rule & { agent: string })[] {
  const sql = "SELECT * FROM rules WHERE agent = ? OR instr('/' || ? || '/', '/' || agent || '/') ORDER BY agent";
  return database.all<Row>(sql, EVERYONE, agent).map(fromRow);
}

export function changeRule(database: Database, agent: string, change: Partial<Rule>): Rule {
  return database.write(() => {
    const rule = { ...ruleFor(database, agent), ...change };
    const { paused, blocked, policy, tools, reason } = rule;
    if (!paused && !blocked && policy === 'full') database.run('DELETE FROM rules WHERE agent = ?', agent);
    else {
      const values = [agent, +paused, +blocked, policy, JSON.stringify(tools), reason];
      database.run('INSERT OR REPLACE INTO rules VALUES (?, ?, ?, ?, ?, ?)', ...values);
    }
    return rule;
  });
}

export function stateOf(rules: Rule[]): AgentStatus['state'] {
  return rules.some(({ blocked }) => blocked) ? 'blocked' : rules.some(({ paused }) => paused) ? 'paused' : 'active';
}

/** Agents under a rule of their own, then the others that have called, most recent first. */
export function listAgents(database: Database): AgentStatus[] {
  const rows = database.all<{ agent: string; calls: number; seenAt: number | null }>(
    `SELECT agent, coalesce(calls, 0) AS calls, seen_at AS seenAt FROM rules FULL JOIN activity USING (agent)
     WHERE agent != ? ORDER BY policy IS NULL, seen_at DESC, agent`,
    EVERYONE,
  );
  return rows.map((row) => {
    const rules = rulesFor(database, row.agent).filter(({ agent }) => agent !== EVERYONE);
    const { policy, tools, reason } = rules.find(({ agent }) => agent === row.agent) ?? rules[0] ?? UNRESTRICTED;
    return { ...row, state: stateOf(rules), policy, tools, reason };
  });
}

function fromRow(row: Row): Rule & { agent: string } {
  return { ...row, paused: !!row.paused, blocked: !!row.blocked, tools: JSON.parse(row.tools) };
}
