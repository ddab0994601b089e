import { onTestFinished, vi } from 'vitest';
import type { Project } from '../support/project.ts';

/** Calls as one agent, and gives the structured reply with the text as `said`. */
export function agent(project: Project, identity: object = { connectionId: 'one' }, session = {}) {
  return async (tool: string, args = {}) => {
    const reply = await project.call(tool, args, { identity, ...session });
    return { ...reply.structured, said: reply.text, tokens: reply.tokens, code: reply.structured.error?.code };
  };
}

export function advanceClock(seconds: number) {
  const later = Date.now() + seconds * 1000;
  vi.useFakeTimers({ toFake: ['Date'], now: later });
  onTestFinished(() => vi.useRealTimers());
}

export const SECRET = ['ghp', 'aB3dE5gH7jK9mN1pQ3sT5vW7yZ9bC1dE3fG5'].join('_');
