import { expect, test } from 'vitest';
import { OPERATIONS, parseToolsets } from '../../src/operations/registry.ts';
import { agent } from '../memory/support.ts';
import { Project } from '../support/project.ts';

const EVERY_SET = { toolsets: parseToolsets(['all', 'shell', 'runner', 'admin']) };
const DISCOVERY_ONLY = { toolsets: parseToolsets(['discovery']) };

test('every tool is listed, has a schema, and is found by its name and by its own description', async () => {
  const call = agent(new Project(), undefined, EVERY_SET);
  const names = OPERATIONS.map(({ name }) => name);
  expect((await call('list_available_tools')).tools.map(({ name }) => name)).toEqual(names);
  for (const { name, description, input } of OPERATIONS) {
    const { input_schema } = await call('get_tool_schema', { tool_name: name });
    expect(Object.keys(input_schema.properties)).toEqual(Object.keys(input.shape));
    for (const query of [name, description]) expect((await call('search_tools', { query })).tools[0].name).toBe(name);
  }
  expect((await call('search_tools', { query: 'release my lock' })).tools[0]).toMatchObject({
    name: 'memory_unlock',
    prerequisites: ['memory_lock'],
    recommended_followups: [],
  });
});

test('call_tool reaches unlisted tools, but no guarded set that was not named', async () => {
  const project = new Project();
  const call = agent(project, undefined, DISCOVERY_ONLY);
  await call('call_tool', { tool_name: 'memory_put', arguments: { key: 'k', value: 1 } });
  expect((await call('call_tool', { tool_name: 'memory_get', arguments: '{"key":"k"}' })).value).toBe(1);
  expect((await call('call_tool', { tool_name: 'memory_get', key: 'k' })).said).toContain('no parameter "key"');
  const listed = JSON.stringify(await call('list_available_tools'));
  for (const tool_name of ['run_shell', 'run_routed_task', 'agent_control', 'audit_logs']) {
    expect(listed).not.toContain(tool_name);
    expect((await call('call_tool', { tool_name })).code).toBe('tool_disabled');
    expect((await call('call_tool', { tool_name: 'call_tool', arguments: { tool_name } })).code).toBe(
      'invalid_argument',
    );
  }
  expect(project.run(['call', 'call_tool', '{"tool_name":"audit_logs"}']).stderr).toContain('tool_disabled');
  expect((await agent(project, undefined, EVERY_SET)('call_tool', { tool_name: 'audit_logs' })).logs).not.toEqual([]);
});
