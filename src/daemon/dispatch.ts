import { resolve } from 'node:path';
import type { Engine } from '../operations/engine.ts';
import type { Toolset } from '../operations/operation.ts';
import { callOperation } from '../operations/pipeline.ts';
import { OPERATIONS } from '../operations/registry.ts';
import type { Reply } from '../operations/reply.ts';
import type { Session } from '../operations/session.ts';
import { askDaemon } from './client.ts';
import type { Job } from './protocol.ts';

// These run programs, ask the client's model or check credentials, all of which belong to the caller's process.
const LOCAL_TOOLSETS: readonly Toolset[] = ['shell', 'runner', 'summary', 'admin'];

/** How a call may run in the daemon, or nothing if it may not. */
export function sharedCall(name: unknown, args: Record<string, unknown>): { mutates: boolean } | undefined {
  if (name === 'call_tool') return sharedCall(args.tool_name, {});
  const operation = OPERATIONS.find((candidate) => candidate.name === name);
  if (!operation || name === 'diagnose' || LOCAL_TOOLSETS.includes(operation.toolset)) return undefined;
  return { mutates: !!operation.mutates };
}

/** `callOperation`, in the daemon if one runs and takes the call. */
export async function callAnywhere(
  engine: Engine,
  session: Session,
  name: string,
  args: Record<string, unknown>,
): Promise<Reply> {
  // The daemon would answer from every repository.
  if (engine.options.roots) return callOperation(engine, session, name, args);
  const { signal, onProgress, toolsets, folder, ...plain } = session;
  const job = (): Job => ({
    kind: 'call',
    session: { ...plain, folder: resolve(folder), toolsets: [...toolsets] },
    name,
    args,
  });
  const answer = sharedCall(name, args) && (await askDaemon(engine.paths, job, { signal, onProgress }));
  return answer?.reply ?? callOperation(engine, session, name, args);
}

export async function warmAnywhere(engine: Engine, folder: string): Promise<void> {
  const job = (): Job => ({ kind: 'warm', folder: resolve(folder) });
  if (engine.options.roots || !(await askDaemon(engine.paths, job))) await engine.warm(folder);
}
