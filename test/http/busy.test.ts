import { expect, onTestFinished, test, vi } from 'vitest';
import { Project } from '../support/project.ts';

test('a call that only waits behind other calls is not told that the index is incomplete', async () => {
  const project = new Project({ 'a.py': 'def greet(): pass\n' });
  const search = (patienceMs) => project.call('search_source', { query: 'greet' }, { patienceMs });
  const { text } = await search(undefined);

  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const slowSearch = async () => {
    const reply = await search(1000);
    vi.advanceTimersByTime(400);
    return reply.text;
  };
  expect(await Promise.all(Array.from({ length: 10 }, slowSearch))).toEqual(Array(10).fill(text));
});
