import { randomBytes } from 'node:crypto';
import { PithError } from '../support/error.ts';

/** What a caller's own process knows about it. Plain data, so that it can travel to a daemon. */
export interface Identity {
  /** `PITH_AGENT_ID`. */
  agentId?: string;
  /** Tells one server's client from another's. A single command, or a request outside any session, has none. */
  connectionId?: string;
  isPerson?: boolean;
  /** `PITH_ADMIN_TOKEN`: becomes the admin token where there is none yet. It grants nothing by itself. */
  firstAdminToken?: string;
}

/** Who one call comes from. */
export interface Agent {
  /** `worker`, `agent-3f9a2c1b`, `cli`, or one of the last two with `/subagent`. */
  id: string;
  /** Whether others may go by the same id, as all anonymous commands do. */
  isShared: boolean;
}

export const ADMIN = 'admin';

const VALID_NAME = /^[^\p{C}\s](?:[^\p{C}]{0,126}[^\p{C}\s])?$/u;
// Agent hosts set these for the commands that they run, some of them on a pseudo-terminal.
const AGENT_VARIABLES = [
  'PITH_AGENT_ID',
  'CLAUDECODE',
  'CODEX_THREAD_ID',
  'CODEX_SANDBOX',
  'GEMINI_CLI',
  'CURSOR_AGENT',
];

export function serverIdentity(env: NodeJS.ProcessEnv = process.env): Identity {
  return { ...fromEnvironment(env), connectionId: randomName() };
}

export function commandIdentity(env: NodeJS.ProcessEnv = process.env): Identity {
  const isPerson =
    !!process.stdout.isTTY &&
    process.getBuiltinModule('node:tty').isatty(0) &&
    !AGENT_VARIABLES.some((name) => env[name]);
  return { ...fromEnvironment(env), isPerson };
}

export function randomName(): string {
  return randomBytes(4).toString('hex');
}

/** `subagent` is the `agent_id` argument, which counts only where the environment names nobody. */
export function agentOf({ agentId, connectionId }: Identity, surface: string, subagent?: unknown): Agent {
  const name = subagent === undefined || subagent === null ? undefined : checkedName(subagent, 'agent_id');
  if (agentId) return { id: checkedName(agentId, 'PITH_AGENT_ID'), isShared: false };
  const base = connectionId ? `agent-${connectionId}` : surface;
  // Replies name the caller in full, and it may pass that name back.
  if (name === undefined || name === base) return { id: base, isShared: !connectionId };
  const bare = name.startsWith(`${base}/`) ? checkedName(name.slice(base.length + 1), 'agent_id') : name;
  return { id: `${base}/${bare}`, isShared: false };
}

export function checkedName(name: unknown, source: string): string {
  if (typeof name !== 'string' || !VALID_NAME.test(name)) {
    throw new PithError(
      'invalid_argument',
      `${source}: must be 1 to 128 printable characters, with no space at its ends.`,
    );
  }
  if (name.toLowerCase() === ADMIN) throw new PithError('reserved_identity', `${source}: "${ADMIN}" is reserved.`);
  return name;
}

function fromEnvironment(env: NodeJS.ProcessEnv): Identity {
  return { agentId: env.PITH_AGENT_ID?.trim() || undefined, firstAdminToken: env.PITH_ADMIN_TOKEN || undefined };
}
