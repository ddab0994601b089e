import * as z from 'zod';
import { GLOBAL, type Owner, type Scope } from '../../memory/entries.ts';
import { masked } from '../../memory/masking.ts';
import { nameText } from '../../memory/names.ts';
import { openMemory } from '../../memory/store.ts';
import type { Database } from '../../storage/database.ts';
import { PithError } from '../../support/error.ts';
import type { Call } from '../call.ts';
import { repoId } from '../parameters.ts';

const MAX_TTL_SECONDS = 100 * 365 * 24 * 3600;

export const scope = z.enum(['session', 'project', 'global']);
export const ttl = z.number().positive().max(MAX_TTL_SECONDS).optional();
export const agentId = z.string().optional().describe('Your name, if you share this server with other subagents');

export const ownerParameters = {
  scope: scope.optional().describe('Default: project'),
  session_id: nameText.optional().describe("For session scope; default: this connection's"),
  repo_id: repoId,
};

export const namespace = nameText.default('default');

interface OwnerInput {
  scope?: Scope;
  session_id?: string;
  repo_id?: string;
}

export function memoryOf(call: Call): Database {
  return call.engine.service(openMemory);
}

export function projectOf(call: Call, repoId: string | undefined): string {
  return call.repositories.find(repoId).family;
}

export function ownerOf(
  call: Call,
  { session_id, scope = session_id ? 'session' : 'project', repo_id }: OwnerInput,
): Owner {
  if (scope === 'global') return GLOBAL;
  if (scope === 'project') return { project: projectOf(call, repo_id), session: '' };
  const session = session_id ?? ownSession(call);
  if (session) return { project: projectOrNone(call, repo_id), session };
  throw new PithError(
    'invalid_argument',
    'session_id: is required for session scope here, as this call is in no session',
  );
}

/** The named scope, or else every scope that the caller has. */
export function visibleOwners(call: Call, input: OwnerInput): Owner[] {
  if (input.scope) return [ownerOf(call, input)];
  const project = projectOrNone(call, input.repo_id);
  const session = input.session_id ?? ownSession(call);
  return [...(session ? [{ project, session }] : []), ...(project ? [{ project, session: '' }] : []), GLOBAL];
}

/** Masks secrets, and tells the caller if there were any. */
export function withoutSecrets<Value>(call: Call, value: Value, mask: typeof masked<Value> = masked): Value {
  const result = mask(value);
  if (result.hadSecrets)
    call.warnings.set('secret_masked', 'This held a secret, which was masked before it was stored.');
  return result.value;
}

export function required<Value>(value: Value | undefined, parameter: string, action: string): Value {
  if (value === undefined) throw new PithError('invalid_argument', `${parameter}: is required for ${action}`);
  return value;
}

function ownSession({ session: { identity } }: Call): string | undefined {
  return identity.connectionId ?? identity.agentId;
}

/** A client without a workspace still has its session and the global scope. */
function projectOrNone(call: Call, repoId: string | undefined): string {
  try {
    return projectOf(call, repoId);
  } catch (error) {
    if (repoId === undefined && error instanceof PithError) return '';
    throw error;
  }
}
