import { isAbsolute } from 'node:path';
import * as z from 'zod';
import { randomName } from '../../governance/identity.ts';
import { acquireLock, type Lock, releaseLock } from '../../memory/locks.ts';
import { refuseSecretNames } from '../../memory/masking.ts';
import { nameText } from '../../memory/names.ts';
import { PithError } from '../../support/error.ts';
import { DAY_MS } from '../../support/time.ts';
import { relativeInside } from '../../workspace/jail.ts';
import type { Call } from '../call.ts';
import { defineOperation } from '../operation.ts';
import { repoId } from '../parameters.ts';
import { agentId, memoryOf } from './shared.ts';

const lease = { resource_key: nameText.describe('A path or any name'), agent_id: agentId, repo_id: repoId };

export const memoryLock = defineOperation({
  name: 'memory_lock',
  toolset: 'memory',
  description: 'Take or renew a timed lock. It never waits: the reply says who holds it.',
  purpose:
    'Lock a file. Acquire, grab, reserve or extend an exclusive lease or mutex on a shared resource, to prevent ' +
    'conflicts: exclusive access, so that no one or nobody else can edit or write it at the same time, ' +
    'concurrently, while I work.',
  followups: ['memory_unlock'],
  input: z.object({
    ...lease,
    timeout_sec: z
      .number()
      .positive()
      .max(DAY_MS / 1000)
      .default(60)
      .describe('How long it lasts'),
  }),
  advertised: ['resource_key', 'agent_id', 'timeout_sec'],
  mutates: true,
  run(input, call) {
    const wanted = leaseOf(call, input);
    // Callers who all go by one name would each take the other's lease for their own.
    const ticket = call.agent.isShared ? randomName() : undefined;
    const holder = ticket ? `${wanted.holder}/${ticket}` : wanted.holder;
    const lock = acquireLock(memoryOf(call), { ...wanted, holder }, input.timeout_sec);
    const acquired = lock.holder === holder;
    const data = { acquired, resource_key: lock.resource, held_by: lock.holder, remaining_sec: remainingSeconds(lock) };
    if (!acquired) return { text: `not acquired: ${heldText(lock)}`, data };
    const advice = ticket ? `; to renew or release it, pass agent_id=${ticket}` : '';
    return {
      text: `${lock.isRenewal ? 'renewed' : 'acquired'} ${lock.resource} for ${data.remaining_sec}s as ${holder}${advice}`,
      data: { ...data, renewed: lock.isRenewal, agent_id: ticket },
    };
  },
});

export const memoryUnlock = defineOperation({
  name: 'memory_unlock',
  toolset: 'memory',
  description: 'Release a lock that you hold.',
  purpose:
    'Release my lock. Free, relinquish, give up, give back, drop or let go of the lease or hold on a file or ' +
    'resource when I am done or finished with it, so that others can have it.',
  prerequisites: ['memory_lock'],
  input: z.object(lease),
  advertised: ['resource_key', 'agent_id'],
  mutates: true,
  run(input, call) {
    const wanted = leaseOf(call, input);
    const lock = releaseLock(memoryOf(call), wanted);
    if (lock && lock.holder !== wanted.holder)
      throw new PithError('not_holder', `${heldText(lock)}, and only its holder can release it.`);
    const status = lock ? 'released' : 'not_locked';
    return { text: `${status} ${wanted.resource}`, data: { status, resource_key: wanted.resource } };
  },
});

export function remainingSeconds({ expiresAt }: Lock): number {
  return Math.max(0, Math.ceil((expiresAt - Date.now()) / 1000));
}

export function heldText(lock: Lock): string {
  return `${lock.resource} is locked by ${lock.holder} for ${remainingSeconds(lock)}s more`;
}

/** One file is one resource, whether its path is written from the root, with `./`, or in full. */
function leaseOf(
  call: Call,
  { resource_key: key, repo_id }: { resource_key: string; repo_id?: string },
): Omit<Lock, 'expiresAt'> {
  refuseSecretNames({ resource_key: key });
  const { family, root } = call.repositories.find(repo_id);
  const isPath = isAbsolute(key) || /^[^:]*[/\\]/.test(key);
  // The key's accents are composed, so the root's must be too.
  return { project: family, resource: (isPath && relativeInside(root.normalize(), key)) || key, holder: call.agent.id };
}
