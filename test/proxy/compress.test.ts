import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Compressor } from '../../src/proxy/compressor.ts';
import { RecoveryStore } from '../../src/shell/recovery.ts';
import { Project } from '../support/project.ts';
import { exchange, stop } from '../support/servers.ts';
import { startProxy, upstream, usageAfter } from './support.ts';

const FILTER = '[[shell.filters]]\ncommand = "mybuild"\ndrop = ["^step "]\n';
const HANDLE = /sh:\d{12}/;
const log = (turn: number) => `${Array.from({ length: 80 }, (_, n) => `step ${n} of é ${turn}\n`).join('')}done\n`;

const turnOf = (id, command, content, name = 'Bash') => [
  {
    role: 'assistant',
    content: [
      { type: 'thinking', thinking: '', signature: `signed-${id}` },
      { type: 'tool_use', id, name, input: { command } },
    ],
  },
  {
    role: 'user',
    content: [{ type: 'tool_result', tool_use_id: id, content, cache_control: { type: 'ephemeral', ttl: '1h' } }],
  },
];

function configured(toml = `[proxy]\ndeadline_ms = 60_000\n${FILTER}`) {
  const project = new Project({}, { git: false });
  project.configure(toml);
  return project;
}

async function conversation(project: Project) {
  const mock = await upstream(({ headers }, response) =>
    response.writeHead(Number(headers['x-status'] ?? 200)).end('{"model": "m", "usage": {"input_tokens": 1}}'),
  );
  const start = () => startProxy(['--upstream', mock.url, '--compress'], project);
  let proxy = await start();
  return {
    mock,
    async send(body, headers = {}, path = '/v1/messages') {
      await exchange(proxy.address + path, { body, headers });
      return mock.received.at(-1).body.toString();
    },
    async restart(meanwhile = () => {}) {
      await stop(proxy.child, 'SIGKILL');
      meanwhile();
      proxy = await start();
    },
  };
}

const requestOf = (messages) => JSON.stringify({ system: log(0), tools: [{ name: 'Bash' }], messages });
const resultsIn = (body: string) => JSON.parse(body).messages.flatMap(({ content }) => content[0].content ?? []);

test('over 30 turns and two restarts, history never changes and every handle redeems', async () => {
  const project = configured();
  const { send, restart } = await conversation(project);
  const messages = [];
  let previous = '';
  for (let turn = 1; turn <= 30; turn++) {
    if (turn === 11) await restart(() => rmSync(join(project.pithHome, 'state'), { recursive: true }));
    if (turn === 21)
      await restart(() => project.configure(`[proxy]\ndeadline_ms = 60_000\n${FILTER}keep = ["step 7 "]`));
    messages.push(...turnOf(`t${turn}`, 'mybuild', log(turn)));
    const sent = await send(requestOf(messages));
    expect(sent.slice(0, previous.length)).toBe(previous);
    previous = sent.slice(0, -']}'.length);
  }
  await restart();
  const store = new RecoveryStore(project.engine.paths.state);
  const restored = `${previous}]}`.replace(/"content":"[^"]*(sh:\d{12})[^"]*"/g, (_, handle) => {
    return `"content":${JSON.stringify(store.read(handle))}`;
  });
  expect(previous.match(/sh:\d{12}/g)).toHaveLength(30);
  expect(restored).toBe(requestOf(messages));
  expect(project.run(['expand', HANDLE.exec(previous)[0]]).stdout).toBe(log(1));
});

test('source reads, server tools, unknown blocks and foreign markers arrive unchanged', async () => {
  const project = configured();
  const { send, mock } = await conversation(project);
  const exact = [
    ...turnOf('a', 'mybuild', log(1), 'Read'),
    ...['cat build.py', "sed -n '1,90p' a.py", 'git show HEAD:a.py', 'mybuild | head -90'].flatMap((command) =>
      turnOf(command, command, log(1)),
    ),
    ...turnOf('b', 'other', `${log(1)}[9 lines cut: other expand sh:123456789012]\n`),
    ...turnOf('c', 'mybuild', [{ type: 'future_block', text: log(1) }]),
    {
      role: 'assistant',
      content: [
        { type: 'server_tool_use', id: 's', name: 'bash', input: { command: 'mybuild' } },
        { type: 'bash_code_execution_tool_result', tool_use_id: 's', content: log(1) },
      ],
    },
    { role: 'user', content: log(1) },
  ];
  const written = (messages) =>
    `{"n": 12345678901234567890, "2": 1.0, "1": "\\u00e9",\r\n "messages": ${JSON.stringify(messages, null, '\t')}}`;
  for (const body of [written(exact), '{"messages": [', 'null']) expect(await send(body)).toBe(body);

  const body = written([...turnOf('d', 'mybuild', log(1)), ...exact]);
  await send(body, {}, '/v1/messages/count_tokens');
  await send(body, { 'x-status': '529' });
  for (let again = 0; again < 2; again++) {
    const sent = await send(gzipSync(body), { 'content-encoding': 'gzip' });
    expect(sent).toBe(body.replace(JSON.stringify(log(1)), JSON.stringify(resultsIn(sent)[0])));
    expect(resultsIn(sent)[0]).toMatch(HANDLE);
    expect(mock.received.at(-1).headers['content-encoding']).toBeUndefined();
  }
  // One cut, counted once, although the first two requests that had it ran no model.
  const { saved } = (await usageAfter(project, 6)).m;
  const count = await (await import('../../src/tokens/count.ts')).tokenCounter();
  expect(saved).toBe(count(log(1)) - count(resultsIn(mock.received.at(-1).body.toString())[0]));
});

test('what cannot be stored is not cut, then or later', async () => {
  const project = configured();
  const blocker = join(project.pithHome, 'state', 'shell-output');
  mkdirSync(join(blocker, '..'));
  writeFileSync(blocker, '');
  const { send, restart } = await conversation(project);
  const first = turnOf('a', 'mybuild', log(1));
  expect(await send(requestOf(first))).toBe(requestOf(first));
  await restart(() => rmSync(blocker));
  const later = await send(requestOf([...first, ...turnOf('b', 'mybuild', log(2))]));
  expect(resultsIn(later)).toEqual([log(1), expect.stringMatching(HANDLE)]);
});

test('when a filter stalls, the original goes after the deadline', async () => {
  const project = configured('[proxy]\ndeadline_ms = 100\n[[shell.filters]]\ncommand = "mybuild"\ndrop = ["^(a+)+$"]');
  const { send } = await conversation(project);
  const body = requestOf(turnOf('a', 'mybuild', `${'a'.repeat(60)}!\n${log(1)}`));
  expect(await send(body)).toBe(body);
});

const call = { name: 'shell', arguments: JSON.stringify({ command: ['bash', '-lc', 'mybuild'] }) };
const DIALECTS = {
  chat: (text) => ({
    messages: [
      { role: 'assistant', tool_calls: [{ id: '1', function: call }] },
      { role: 'tool', tool_call_id: '1', content: [{ type: 'text', text: `${text}<system-reminder>step 1\n` }] },
    ],
  }),
  responses: (text) => ({
    input: [
      { type: 'function_call', call_id: '1', ...call },
      { type: 'function_call_output', call_id: '1', output: `Exit code: 0\nWall time: 1 s\nOutput:\n${text}` },
    ],
  }),
  gemini: (text) => ({
    contents: [
      {
        parts: ['cat a', 'mybuild'].map((command) => ({
          functionCall: { name: 'run_shell_command', args: { command } },
        })),
      },
      {
        parts: [log(1), `Output: ${text}Process Group PGID: 7`].map((output) => ({
          functionResponse: { name: 'run_shell_command', response: { output } },
        })),
      },
    ],
  }),
};

test("in each API, only the command's output is cut, and JSON of any shape is safe", async () => {
  const { engine } = configured();
  const compressor = new Compressor(engine.paths, engine.configFile.current());
  for (const [dialect, requestWith] of Object.entries(DIALECTS)) {
    const { body } = await compressor.compress(dialect, Buffer.from(JSON.stringify(requestWith(log(2)))));
    const [handle] = HANDLE.exec(body.toString());
    expect(JSON.parse(body.toString())).toEqual(requestWith(`done\n[80 lines cut: pith expand ${handle}]\n`));
    expect(new RecoveryStore(engine.paths.state).read(handle)).toBe(log(2));
  }
  const list = fc.array(fc.jsonValue({ maxDepth: 2 }));
  const turns = fc.array(fc.oneof(fc.jsonValue(), fc.record({ content: list, parts: list, tool_calls: list })));
  const unchanged = fc.asyncProperty(
    turns,
    fc.constantFrom('messages', ...Object.keys(DIALECTS)),
    async (any, dialect) => {
      const body = Buffer.from(JSON.stringify({ messages: any, input: any, contents: any }));
      expect(await compressor.compress(dialect, body)).toBeUndefined();
    },
  );
  await fc.assert(unchanged, { seed: 1, numRuns: 50 });
});
