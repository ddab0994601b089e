import { expect, test } from 'vitest';
import { FILES, switchOn, useLocalModel, useServer } from '../embeddings/support.ts';
import { Project } from '../support/project.ts';

test('with embeddings on, search and packs find code by meaning', async () => {
  const project = new Project(FILES);
  useLocalModel(project);
  expect(await project.search('vehicle')).toEqual([]);
  await switchOn(project);
  for (const [mode, effective_mode] of [
    ['auto', 'hybrid'],
    ['hybrid', 'hybrid'],
    ['semantic', 'semantic'],
  ]) {
    const { structured } = await project.call('search_source', { query: 'vehicle', mode });
    expect(structured).toMatchObject({ effective_mode, hits: [{ symbol: 'start_automobile' }] });
  }
  expect((await project.call('pack_context', { query: 'payment' })).structured.items[0].symbol).toBe('send_invoice');
  expect(await project.search('vehicle', { mode: 'keyword' })).toEqual([]);
});

test('with the provider down, hybrid answers by keyword and says so, and semantic fails', async () => {
  const project = new Project(FILES);
  const server = await useServer(project, 'ollama');
  await switchOn(project);
  server.fault = () => [400, { error: 'no such model' }];
  const hybrid = await project.call('search_source', { query: 'invoice', mode: 'hybrid' });
  expect(hybrid.structured).toMatchObject({
    effective_mode: 'keyword',
    fallback: { reason: 'embedding_unavailable' },
    hits: [{ symbol: 'send_invoice' }],
  });
  expect(hybrid.text).toContain('Answered by keyword');
  const semantic = await project.call('search_source', { query: 'invoice', mode: 'semantic' });
  expect(semantic.structured.error.code).toBe('embedding_unavailable');
});
