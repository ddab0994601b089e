import { callAnywhere } from '../daemon/dispatch.ts';
import { Engine } from '../operations/engine.ts';
import { callOperation } from '../operations/pipeline.ts';
import { findOperation } from '../operations/registry.ts';
import type { Reply } from '../operations/reply.ts';
import type { Session } from '../operations/session.ts';
import { commandCaller, printReply } from './caller.ts';
import { type ProgressDisplay, progressDisplay } from './progress.ts';

export interface RunOptions extends Pick<Session, 'signal' | 'onStatus'> {
  json?: boolean;
  /** Runs the call on this engine, even while a daemon runs. */
  engine?: Engine;
  progress?: ProgressDisplay;
}

export async function callTool(name: string, args: Record<string, unknown>, options: RunOptions): Promise<Reply> {
  const { json, engine = new Engine({ longLived: false }), progress = progressDisplay() } = options;
  const session: Session = {
    ...commandCaller(),
    format: json ? 'structured' : 'text',
    toolsets: new Set([findOperation(name).toolset]),
    onProgress: progress.show,
    signal: options.signal,
    onStatus: options.onStatus,
  };
  const reply = await (options.engine ? callOperation : callAnywhere)(engine, session, name, args);
  progress.clear();
  if (!options.engine) engine.close();
  return reply;
}

export async function runTool(name: string, args: Record<string, unknown>, options: RunOptions): Promise<void> {
  printReply(await callTool(name, args, options), options.json);
}
