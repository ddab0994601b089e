import { buffer } from 'node:stream/consumers';
import { expect } from 'vitest';
import { Project } from '../support/project.ts';
import { mockServer, startServer } from '../support/servers.ts';

export const sse = (events) =>
  events.map((event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`).join('');

/** A mock provider that keeps what it receives. */
export async function upstream(answer = (_request, response) => response.end('{}')) {
  const received = [];
  const mock = await mockServer(async (incoming, response) => {
    const request = { url: incoming.url, headers: incoming.headers, body: await buffer(incoming) };
    received.push(request);
    answer(request, response);
  });
  return { ...mock, received };
}

export async function startProxy(flags: string[], project = new Project({}, { git: false })) {
  return { project, ...(await startServer(project, ['proxy', 'start', '--port', '0', ...flags])) };
}

/** The report by model, once that many requests are in the ledger. */
export async function usageAfter(project: Project, requests: number) {
  const { openLedger } = await import('../../src/ledger/ledger.ts');
  const ledger = project.engine.service(openLedger);
  await expect.poll(() => ledger.totals(undefined, { kind: 'proxy' })[0].entries, { timeout: 30_000 }).toBe(requests);
  const { models } = JSON.parse(project.run(['proxy', 'usage', '--json']).stdout);
  return Object.fromEntries(models.map((row) => [row.model, row]));
}
