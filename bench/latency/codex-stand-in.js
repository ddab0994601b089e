// Answers as `codex app-server` does, with a turn that ends at once.
import { createInterface } from 'node:readline';

const turn = { id: 'turn', status: 'completed' };
const RESULTS = {
  'model/list': { data: [{ model: 'stand-in', isDefault: true }] },
  'thread/start': { thread: { id: 'thread' } },
  'turn/start': { turn },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ id, result: RESULTS[method] ?? {} }));
  if (method === 'turn/start')
    console.log(JSON.stringify({ method: 'turn/completed', params: { threadId: 'thread', turn } }));
}
