import { once } from 'node:events';
import { expect, test } from 'vitest';
import { connect } from '../support/mcp.ts';
import { Project } from '../support/project.ts';

test('a server with --root reaches those folders only, even beside a daemon', async () => {
  const project = new Project({
    'shop/cart.py': 'def add_to_cart(): pass\n',
    'blog/post.py': 'def publish_post(): pass\n',
    'private/pay.py': 'def pay_salary(): pass\n',
  });
  project.engine.registry.register('private', project.path('private'));
  await once(project.start(['serve', '--daemon']).stdout, 'data');
  const { call } = await connect(project, { args: ['--root', 'shop', 'blog'] });

  expect((await call('search_source', { query: 'add_to_cart' })).text).toMatch(/^cart\.py:1/m);
  expect((await call('search_source', { query: 'publish_post', repo_id: 'blog' })).text).toContain('post.py');
  expect((await call('search_source', { query: 'pay_salary', repo_id: '*' })).text).not.toContain('pay.py');
  expect((await call('read_source', { path: '../private/pay.py' })).text).toContain('outside');
  expect((await call('read_source', { path: 'pay.py', repo_id: 'private' })).text).toContain('Valid ids: shop, blog.');
  expect(project.run(['serve', '--root', project.home]).stderr).toContain('root_refused');
});
