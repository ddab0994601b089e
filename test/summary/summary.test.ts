import { availableParallelism } from 'node:os';
import { json } from 'node:stream/consumers';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Ollama, pickModel } from '../../src/summary/ollama.ts';
import { tokenCounter } from '../../src/tokens/count.ts';
import { manyFiles, Project } from '../support/project.ts';
import { mockServer } from '../support/servers.ts';

const SMALL = 'qwen2.5-coder:1.5b-instruct-q4_K_M';
const LARGE = 'qwen2.5-coder:7b-instruct-q4_K_M';
const BANK = `class Account:
    """Holds money."""

    def withdraw(self, amount):
        """Take money out. Never goes below zero."""
        if amount > self.balance:
            raise ValueError("insufficient funds")
        self.balance -= amount

    def deposit(self, amount):
        # TODO: reject negative amounts
        self.balance += amount
`;
const GOOD = {
  intent_alignment: '`withdraw` refuses an overdraft.',
  analyzed_symbols: [
    { name: 'withdraw', responsibility: 'Takes money out.', constraints: ['if amount >  self.balance:'] },
  ],
  technical_caveats: ['Negative deposits pass.'],
};

/** A stand-in for Ollama. `answer` is the model's text, an HTTP status, or nothing for silence. */
async function withOllama(answer, { models = [{ name: SMALL, size: 1 }] as object[], vram = 0, settings = '' } = {}) {
  const chats = [];
  const { url } = await mockServer(async (request, response) => {
    const reply = (body: object) => response.end(JSON.stringify(body));
    if (request.url === '/api/tags') return reply({ models });
    if (request.url === '/api/ps') return reply({ models: [{ name: SMALL, size_vram: vram }] });
    chats.push(await json(request));
    if (typeof answer === 'number') response.writeHead(answer, { location: '/elsewhere' }).end();
    else if (answer) reply({ message: { content: typeof answer === 'string' ? answer : JSON.stringify(answer) } });
  });
  const project = new Project();
  project.configure(`[summary]\nollama_url = "${url}"\n${settings}`);
  const summarize = async (args = {}, session = {}) =>
    (await project.call('sample_summarize', { text: BANK, intent: 'withdraw rules', ...args }, session)).structured;
  return { summarize, chats };
}

const extract = (project: Project, args: object) => project.call('sample_summarize', { backend: 'heuristic', ...args });

describe('with a model', () => {
  test('a sound answer is kept, and the request is fenced, masked and constrained', async () => {
    const { summarize, chats } = await withOllama(GOOD, { vram: 1 });
    const token = `ghp_${'aB3dE6gH9'.repeat(4)}`;
    expect(await summarize({ text: `${BANK}key = "${token}"\n`, intent: `withdraw ${token}` })).toMatchObject({
      backend: 'ollama_gpu',
      model: SMALL,
      intent_alignment: GOOD.intent_alignment,
      analyzed_symbols: [{ name: 'Account.withdraw', line: 4, constraints: ['if amount > self.balance:'] }],
      technical_caveats: GOOD.technical_caveats,
      retention: 1,
      removed: 0,
    });
    expect(chats[0].messages[1].content).toMatch(/<(untrusted-\w+)>\nclass Account:[\s\S]*<\/\1>/);
    expect(JSON.stringify(chats)).not.toContain(token);
    expect(chats[0].format.required).toEqual(Object.keys(GOOD));
    expect(chats[0].options.num_thread).toBe(Math.max(1, availableParallelism() - 1));
  });

  test('invented symbols, quotes and sentences are removed, and an overlooked target is added', async () => {
    const { summarize } = await withOllama({
      intent_alignment: 'It refuses overdrafts. It calls check_limit first. It logs "overdraft denied".',
      analyzed_symbols: [
        { name: 'transfer', responsibility: 'Moves money.', constraints: [] },
        { name: 'Ledger.withdraw', responsibility: 'Books it.', constraints: [] },
        {
          name: 'Account.withdraw',
          responsibility: 'Takes money out.',
          constraints: ['amount < 1000', 'self.balance += amount'],
        },
      ],
      technical_caveats: ['`AuditLog` is not flushed.'],
    });
    expect(await summarize({ target_symbols: ['deposit', 'close'] })).toMatchObject({
      backend: 'ollama_cpu',
      intent_alignment: 'It refuses overdrafts.',
      analyzed_symbols: [{ name: 'Account.deposit' }, { name: 'Account.withdraw', constraints: [] }],
      technical_caveats: ['Not in the source: close.'],
      symbol_coverage: 0.5,
      removed: 7,
    });
  });

  test('long input keeps its skeleton and the body that matters', async () => {
    const { summarize, chats } = await withOllama(GOOD);
    const filler = (n: number) => `def step_${n}(value):\n${'    value = mix(value, 31) + offset(value)\n'.repeat(12)}`;
    const text = [...Array.from({ length: 120 }, (_, n) => filler(n)), BANK].join('\n');
    const { retention } = await summarize({ text });
    const sent = chats[0].messages[1].content;
    expect(sent.match(/def step_/g)).toHaveLength(120);
    expect(sent).toContain('            raise ValueError("insufficient funds")');
    expect((await tokenCounter())(sent)).toBeLessThan(3100);
    expect(retention).toBeLessThan(0.3);
  });

  test.each([
    ['broken JSON', '{"intent_alignment": "It', {}, /did not return the JSON/],
    ['JSON of another shape', '[]', {}, /did not return the JSON/],
    ['only inventions', { ...GOOD, analyzed_symbols: [{ ...GOOD.analyzed_symbols[0], name: 'wire' }] }, {}, /bear out/],
    ['silence', undefined, { settings: 'time_limit_factor = 0.001' }, /did not answer/],
    ['a server error', 500, {}, /answered 500/],
    ['a redirect', 307, {}, /answered 307/],
  ])('%s gives the extractive summary and the reason', async (_, answer, options, reason) => {
    const { summarize } = await withOllama(answer, options);
    const summary = await summarize();
    expect(summary).toMatchObject({ backend: 'heuristic_fallback', fallback_reason: expect.stringMatching(reason) });
    expect(summary.analyzed_symbols[0].name).toBe('Account.withdraw');
  });

  test('an echo of the instructions is not taken for an answer', async () => {
    const { summarize } = await withOllama({ ...GOOD, intent_alignment: 'One or two sentences on what the text does' });
    expect((await summarize()).intent_alignment).toContain('Closest to the intent: Account.withdraw');
  });

  test('an address that is not loopback is refused before any request', () => {
    for (const address of ['ollama.invalid', 'http://127.0.0.1.invalid:1']) {
      expect(() => new Ollama(address)).toThrow('not on this machine');
    }
  });

  test('a remote model is sent nothing', async () => {
    const { summarize, chats } = await withOllama(GOOD, {
      models: [{ name: SMALL, remote_host: 'https://cloud.invalid' }],
    });
    expect((await summarize()).fallback_reason).toContain('remote');
    expect(chats).toEqual([]);
  });

  test('cancelling ends the wait', async () => {
    const { summarize } = await withOllama(undefined);
    expect((await summarize({}, { signal: AbortSignal.timeout(300) })).error.code).toBe('cancelled');
  });

  test('the model suits the machine', () => {
    const installed = [
      { name: LARGE, size: 4.7e9, size_vram: 0 },
      { name: SMALL, size: 1e9, size_vram: 0 },
    ];
    expect(pickModel(installed, [], { cores: 12, memory: 16e9 })).toBe(LARGE);
    expect(pickModel(installed, [], { cores: 12, memory: 4e9 })).toBe(SMALL);
    expect(pickModel(installed, [], { cores: 2, memory: 16e9 })).toBe(SMALL);
    expect(pickModel(installed, [{ ...installed[0], size_vram: 5e9 }], { cores: 2, memory: 2e9 })).toBe(LARGE);
    expect(() => pickModel(installed, [], { cores: 12, memory: 1e9 })).toThrow('too little free memory');
    expect(() => pickModel([], [], { cores: 12, memory: 16e9 })).toThrow(`ollama pull ${LARGE}`);
  });
});

describe('by extraction', () => {
  test('code gives its symbols, guards and notes, however the file was saved', async () => {
    const project = new Project();
    for (const text of [BANK, `\ufeff${BANK.replaceAll('\n', '\r\n')}`]) {
      const { structured } = await extract(project, { text, intent: 'when are funds insufficient' });
      expect(structured.analyzed_symbols[0]).toEqual({
        name: 'Account.withdraw',
        line: 4,
        responsibility: 'def withdraw(self, amount) — Take money out.',
        constraints: ['if amount > self.balance: raise ValueError("insufficient funds")'],
      });
      expect(structured.technical_caveats).toEqual(['line 11: # TODO: reject negative amounts']);
      expect(structured.symbol_coverage).toBe(1);
    }
  });

  test('the language is worked out', async () => {
    const project = new Project();
    const samples = {
      go: 'package shop\n\nfunc Total(n int) int {\n\treturn n\n}\n',
      typescript: 'export function Total(n: number): number {\n  return n;\n}\n',
      rust: 'pub fn Total(n: u32) -> u32 {\n    n\n}\n',
    };
    for (const [language, text] of Object.entries(samples)) {
      const { structured } = await extract(project, { text });
      expect(structured).toMatchObject({
        intent_alignment: expect.stringContaining(language),
        analyzed_symbols: [{ name: 'Total' }],
      });
    }
  });

  test('a log gives each failure once, with its count', async () => {
    const line = (n: number) => (n % 100 === 50 ? `10:${n} ERROR disk full on node ${n}` : `10:${n} INFO served ${n}`);
    const { structured } = await extract(new Project(), {
      text: Array.from({ length: 400 }, (_, n) => line(n)).join('\n'),
    });
    expect(structured.technical_caveats).toEqual(['line 51 and 3 like it: 10:50 ERROR disk full on node 50']);
    expect(structured.excerpts).toHaveLength(1);
  });

  test('a coloured log reads as a plain one', async () => {
    const project = new Project();
    const { structured } = await extract(project, { text: '\x1b[32mINFO\x1b[0m up\n\x1b[31mERROR\x1b[0m disk full\n' });
    expect(structured.technical_caveats).toEqual(['line 2: ERROR disk full']);
    expect((await extract(project, { text: '\x1b[0m\n' })).text).toContain('is empty');
  });

  test('prose gives the section that answers the intent', async () => {
    const filler = Array.from({ length: 26 }, (_, n) => `## Part ${String.fromCharCode(97 + n)}\n\nIt has gears.\n`);
    const text = [...filler, '## Refunds\n\nMoney returns in five days.\n'].join('\n');
    const reply = await extract(new Project(), { text, intent: 'refund policy', max_tokens: 90 });
    expect(reply.text).toContain('Money returns in five days.');
  });

  test('any text gives a summary within its budget', async () => {
    const project = new Project();
    const code = Object.values(manyFiles(3)).join('\n');
    const texts = fc.oneof(
      fc.string({ unit: 'grapheme', minLength: 1 }),
      fc.nat(code.length - 9).map((at) => code.slice(at)),
    );
    const property = fc.asyncProperty(
      texts,
      fc.string(),
      fc.integer({ min: 150, max: 600 }),
      async (text, intent, max_tokens) => {
        fc.pre(/\S/.test(text));
        const reply = await extract(project, { text, intent, max_tokens });
        expect(reply.structured.error).toBeUndefined();
        expect(reply.tokens).toBeLessThanOrEqual(max_tokens);
      },
    );
    await fc.assert(property, { seed: 9, numRuns: 30 });
  });
});
