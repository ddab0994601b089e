import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { HeldSource } from '../../src/context/held-source.ts';
import { tokenCounter } from '../../src/tokens/count.ts';
import { hook, hosted, MAIN } from '../support/host.ts';
import { connect } from '../support/mcp.ts';
import { Project } from '../support/project.ts';

const steps = (count: number, word = 'step') =>
  Array.from({ length: count }, (_, n) => `    total = apply_${word}_${n}(total, invoice, rate=${n})\n`).join('');
const BILLING = `def settle_invoice(invoice):\n    total = 0\n\n${steps(20)}    return total\n`;
const BODY = 'apply_step_12(';
const PACK = { query: 'settle_invoice', path: 'billing.py' };
const INSPECT = { query: 'settle_invoice' };

async function holding(files = {}) {
  const project = new Project({ 'billing.py': BILLING, ...files });
  const first = await hosted(project, 'pack_context', PACK);
  expect(first).toContain(BODY);
  return { project, tag: /^\[reply (\d+)\]$/m.exec(first)[1] };
}

afterEach(() => vi.useRealTimers());

describe('held source', () => {
  test('is referred to through the built hook and a real client, and comes back as the reply says', async () => {
    const project = new Project({ 'billing.py': BILLING });
    const { call } = await connect(project);
    const send = async (event: object) => {
      const { stdout, stderr } = project.run(['hook', 'claude-code'], { input: JSON.stringify(event) });
      expect(stderr).toBe('');
      return stdout ? JSON.parse(stdout).hookSpecificOutput : undefined;
    };
    const [, tag] = /\[reply (\d+)\]/.exec(await hosted(project, 'pack_context', PACK, { call, send }));
    const again = await hosted(project, 'inspect_symbol', INSPECT, { call, send });
    expect(again).toContain(`\n[1-24 as in pack_context reply ${tag}]`);
    expect(again).toContain('read_source mode=lines:N-M');
    expect(again).not.toContain(BODY);
    const lines = await hosted(project, 'read_source', { path: 'billing.py', mode: 'lines:1-24' }, { call, send });
    expect(lines).toContain(BODY);
    // A second server never sent it.
    const other = await connect(project);
    expect(await hosted(project, 'inspect_symbol', INSPECT, { call: other.call, send })).toContain(BODY);
  });

  test.each([
    ['pack_context', { query: 'settle an invoice' }],
    ['inspect_symbol', { ...INSPECT, view: 'full' }],
    ['get_symbol_context', { symbol_id: 'settle_invoice', include_body: true }],
    ['read_source', { path: 'billing.py' }],
    ['read_source', { path: 'billing.py', mode: 'task', query: 'settle invoice' }],
  ])('is not repeated by %s %j', async (tool, input) => {
    const { project, tag } = await holding();
    const text = await hosted(project, tool, input);
    expect(text).toContain(`[1-24 as in pack_context reply ${tag}]`);
    expect(text).not.toContain(BODY);
  });

  test.each([
    [{ path: 'billing.py', mode: 'full' }],
    [{ path: 'billing.py', mode: 'lines:2-' }],
    [{ path: 'billing.py:1-24' }],
    [{ path: 'billing.py', mode: 'diff' }],
    [{ path: 'billing.py', known: 'none' }],
  ])('is sent where it is asked for: %j', async (input) => {
    const { project } = await holding();
    expect(await hosted(project, 'read_source', input)).toContain(BODY);
  });

  test('is not vouched for by the version of a reply that only refers to it', async () => {
    const { project } = await holding();
    const [known] = /v\d{12}/.exec(await hosted(project, 'read_source', { path: 'billing.py' }));
    expect(await hosted(project, 'read_source', { path: 'billing.py' })).toBe('unchanged');
    expect(await hosted(project, 'read_source', { path: 'billing.py', mode: 'full', known })).toContain(BODY);
  });

  test('is sent where a reference would save too little', async () => {
    const project = new Project({ 'a.py': 'def tiny(a):\n    a += 1\n    a *= 2\n    a -= 3\n    return a\n' });
    await hosted(project, 'read_source', { path: 'a.py' });
    expect(await hosted(project, 'inspect_symbol', { query: 'tiny' })).toContain('a *= 2');
  });

  test('leaves its room to what the context lacks', async () => {
    const audit = `def settle_invoice_audit(invoice):\n${steps(20, 'audit')}`;
    const project = new Project({ 'billing.py': BILLING, 'audit.py': audit });
    const input = { query: 'settle an invoice', max_tokens: 520 };
    expect(await hosted(project, 'pack_context', input)).not.toContain(BODY);
    const text = await hosted(project, 'pack_context', input);
    expect(text).toContain(BODY);
    expect((await tokenCounter())(text)).toBeLessThanOrEqual(520);
  });

  test("includes the host's own read, while that is what the file says", async () => {
    const project = new Project({
      'billing.py': `\ufeff${BILLING.replaceAll('\n', '\r\n')}`,
      'audit.py': `def audit():\n${steps(6, 'audit')}`,
    });
    await hosted(project, 'read_source', { path: 'audit.py' });
    const read = (content: string) =>
      hook(project, {
        ...MAIN,
        hook_event_name: 'PostToolUse',
        tool_name: 'Read',
        tool_input: { file_path: project.path('billing.py') },
        tool_response: { file: { content, startLine: 1 } },
      });
    await read(BILLING);
    expect(await hosted(project, 'inspect_symbol', INSPECT)).toContain('[1-24 as in your last Read of that file]');
    await read(BILLING.replace('rate=3', 'rate=4'));
    expect(await hosted(project, 'inspect_symbol', INSPECT)).toContain(BODY);
  });
});

describe('a near copy shows every line that differs', () => {
  test('after an edit', async () => {
    const { project, tag } = await holding();
    const edited = BILLING.replace('rate=5)', 'rate=50)').replace(/.*step_15.*\n/, '');
    project.write({ 'billing.py': `import decimal\n${edited}` });
    expect((await hosted(project, 'inspect_symbol', INSPECT)).split('\n').slice(3, 7)).toEqual([
      `[2-24 as billing.py:1-24 in pack_context reply ${tag}, except:]`,
      '-9\t    total = apply_step_5(total, invoice, rate=5)',
      '+10\t    total = apply_step_5(total, invoice, rate=50)',
      '-19\t    total = apply_step_15(total, invoice, rate=15)',
    ]);
  });

  test('in another file', async () => {
    const copy = BILLING.replace('settle_invoice', 'settle_refund').replace('rate=9)', 'rate=-9)');
    const { project, tag } = await holding({ 'refunds.py': copy });
    const text = await hosted(project, 'inspect_symbol', { query: 'settle_refund' });
    expect(text).toContain(`1\tdef settle_refund(invoice):\n[2-24 as billing.py:2-24 in pack_context reply ${tag}, ex`);
    expect(text).toContain('+13\t    total = apply_step_9(total, invoice, rate=-9)');
  });

  test('so that any text can be rebuilt from the reply, which is never longer', async () => {
    const countTokens = await tokenCounter();
    const line = fc.oneof(
      { weight: 5, arbitrary: fc.nat(60).map((n) => `    result = compute_value(input_${n}, options)`) },
      { weight: 1, arbitrary: fc.constantFrom('', '}', '  }') },
    );
    const edits = fc.array(fc.tuple(fc.nat(60), fc.nat(3), fc.array(line, { maxLength: 3 })), { maxLength: 6 });
    let referred = 0;
    const rebuilds = (old: string[], changes: [number, number, string[]][]) => {
      const lines = [...old];
      for (const [at, removed, added] of changes) lines.splice(at, removed, ...added);
      const rows = lines.flatMap((text, at) => (text ? [`${at + 1}\t${text}`] : []));
      const reply = ['b.ts:1', ...rows].join('\n');
      const held = new HeldSource([{ path: 'a.ts', first: 1, lines: old, shownIn: 'it' }], countTokens);
      const abridged = held.abridge(reply, [{ path: 'b.ts' }]);
      referred += +(abridged !== reply);
      expect(countTokens(abridged)).toBeLessThanOrEqual(countTokens(reply));
      const reference = /^\[(\d+)-(\d+) as a\.ts:(\d+)-(\d+) .*((?:\n[-+]\d+\t.*)*)/gm;
      const rebuilt = abridged.replace(reference, (_, first, last, oldFirst, oldLast, differences) => {
        const kept = old.filter(
          (_, at) => at + 1 >= oldFirst && at < oldLast && !differences.includes(`\n-${at + 1}\t`),
        );
        for (const [, number, text] of differences.matchAll(/^\+(\d+)\t(.*)/gm)) kept.splice(number - first, 0, text);
        expect(kept).toHaveLength(last - first + 1);
        return kept.flatMap((text, at) => (text ? [`${+first + at}\t${text}`] : [])).join('\n');
      });
      expect(rebuilt).toBe(reply);
    };
    fc.assert(fc.property(fc.array(line, { minLength: 20, maxLength: 60 }), edits, rebuilds), {
      seed: 1,
      numRuns: 300,
    });
    expect(referred).toBeGreaterThan(200);
  });
});

describe('content goes', () => {
  test.each([
    ['a subagent', { ...MAIN, agent_id: 'helper' }],
    ['another conversation', { ...MAIN, session_id: 'two' }],
    ['a later prompt, which may follow a rewind', { ...MAIN, prompt_id: 'second' }],
    ['an unnamed caller', {}],
  ])('to %s', async (_, context) => {
    const { project } = await holding();
    expect(await hosted(project, 'inspect_symbol', INSPECT, { context })).toContain(BODY);
  });

  test('to a host that names no prompt, and to a caller with no hook', async () => {
    const { project } = await holding();
    const context = { session_id: 'two' };
    for (const _ of [1, 2]) expect(await hosted(project, 'inspect_symbol', INSPECT, { context })).toContain(BODY);
    expect((await project.call('inspect_symbol', INSPECT)).text).toMatch(/^\[untrusted.*\nbilling\.py.*step_12/s);
  });

  test.each(['PreCompact', 'PostCompact', 'SessionStart'])('after %s', async (hook_event_name) => {
    const { project } = await holding();
    await hook(project, { ...MAIN, hook_event_name, cwd: project.root });
    expect(await hosted(project, 'inspect_symbol', INSPECT)).toContain(BODY);
  });

  test('after a pause', async () => {
    const { project } = await holding();
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 6 * 60_000 });
    expect(await hosted(project, 'inspect_symbol', INSPECT)).toContain(BODY);
  });

  test('after a reply that the host cut', async () => {
    const project = new Project({ 'billing.py': BILLING });
    await hosted(project, 'pack_context', PACK, { shown: (text) => text.slice(0, 400) });
    expect(await hosted(project, 'inspect_symbol', INSPECT)).toContain('apply_step_0(');
  });

  test.each(['deduplication', 'enabled'])('with %s off', async (setting) => {
    const { project } = await holding();
    project.configure(`[learning]\n${setting} = false`);
    expect(await hosted(project, 'inspect_symbol', INSPECT)).toContain(BODY);
  });
});

test('a malformed proof is refused by name', async () => {
  const { text } = await new Project({ 'billing.py': BILLING }).call('inspect_symbol', { ...INSPECT, held: 'all' });
  expect(text).toMatch(/^\[invalid_argument\] held:/);
});

test('a server that numbers no reply, such as an older one, is sent no argument that it would refuse', async () => {
  const project = new Project({ 'billing.py': BILLING });
  const engine = project.newEngine({ pithHome: `${project.pithHome}-other` });
  const sent = [];
  const call = (name: string, args: object) => {
    sent.push(Object.keys(args));
    return project.call(name, args, { engine });
  };
  expect(await hosted(project, 'read_source', { path: 'billing.py' }, { call })).toContain(BODY);
  expect(await hosted(project, 'read_source', { path: 'billing.py' }, { call })).toBe('unchanged');
  expect(await hosted(project, 'inspect_symbol', INSPECT, { call })).toContain(BODY);
  expect(sent).toEqual([['path'], ['path', 'known'], ['query']]);
});
