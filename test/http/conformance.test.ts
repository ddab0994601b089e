import { execFile } from 'node:child_process';
import { request } from 'node:http';
import { expect, test } from 'vitest';
import { Project } from '../support/project.ts';
import { lacksPeer, mockServer, peerFile, startServer } from '../support/servers.ts';

test.skipIf(lacksPeer('node_modules')).each(['2025-11-25', '2026-07-28'])(
  'the official conformance suite passes for revision %s',
  async (revision) => {
    const project = new Project({ 'a.py': 'def greet(): pass\n' });
    const serve = ['serve', '--http', '--port', '0', '--tools', 'all'];
    const { address } = await startServer(project, serve, { env: { PITH_TOKEN: 'test-token' } });
    // The suite cannot send a token. This adds one and changes nothing else, so Host and Origin are still tested.
    const { url } = await mockServer((incoming, outgoing) => {
      const headers = [...incoming.rawHeaders, 'Authorization', 'Bearer test-token'];
      const forwarded = request(address, { method: incoming.method, headers }, (reply) => {
        reply.on('error', () => outgoing.destroy()).pipe(outgoing.writeHead(reply.statusCode, reply.rawHeaders));
      });
      incoming.pipe(forwarded.on('error', () => outgoing.destroy()));
    });
    const args = [peerFile('conformance.js'), 'server', '--url', `${url}/mcp`, '--requirements', revision];
    const expected = ['--expected-failures', peerFile(`expected-failures/${revision}.yaml`)];
    const { error, output } = await new Promise((resolve) =>
      execFile(process.execPath, [...args, ...expected], { cwd: project.scratch }, (error, out, err) =>
        resolve({ error, output: out + err }),
      ),
    );
    expect(error, output).toBeNull();
    expect(output).toMatch(/Total: [1-9]\d* passed/);
  },
);
