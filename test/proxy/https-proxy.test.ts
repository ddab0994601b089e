import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { listen } from '../../src/http/listen.ts';
import { FILES, MODEL_FILES, runCommand } from '../embeddings/support.ts';
import { Project } from '../support/project.ts';
import { exchange, mockServer } from '../support/servers.ts';
import { startProxy, upstream } from './support.ts';

/** An HTTPS server, and a company's proxy that tunnels to that server only. Both are set in the project's environment. */
async function network(project: Project, listener) {
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => `${project.scratch}/${name}`);
  const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
  execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', cert], { stdio: 'pipe' });
  const secure = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, listener);
  project.onEnd(() => secure.close().closeAllConnections());
  const { host, port } = new URL(await listen(secure, 0));
  const proxy = await mockServer((_, response) => response.writeHead(405).end());
  const tunnels = [];
  proxy.server.on('connect', ({ url, headers }, client) => {
    tunnels.push({ url, login: headers['proxy-authorization'] });
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(client, connect(Number(port), '127.0.0.1'), client, () => {});
  });
  const address = proxy.url.replace('//', '//me:pw@');
  Object.assign(project.env, { HTTPS_PROXY: address, HTTP_PROXY: address, NODE_EXTRA_CA_CERTS: cert });
  return { url: `https://${host}`, tunnels, tunnel: { url: host, login: `Basic ${btoa('me:pw')}` } };
}

describe.skipIf(!process.env.CI && spawnSync('openssl', ['version']).status !== 0)('behind HTTPS_PROXY', () => {
  test('model calls to https are tunnelled, and those to http or NO_PROXY go directly', async () => {
    const project = new Project({}, { git: false });
    const { url, tunnels, tunnel } = await network(project, (incoming, response) => incoming.pipe(response));
    const flags = ['--anthropic', url, '--openai', (await upstream()).url];
    const { address } = await startProxy(flags, project);
    for (const body of ['first', 'second'])
      expect((await exchange(`${address}/v1/messages`, { body })).text).toBe(body);
    expect((await exchange(`${address}/v1/responses`, { body: '{}' })).status).toBe(200);
    expect(tunnels).toEqual([tunnel]);

    Object.assign(project.env, { NO_PROXY: '127.0.0.1' });
    const direct = await startProxy(flags, project);
    expect((await exchange(`${direct.address}/v1/messages`, { body: 'third' })).text).toBe('third');
    expect(tunnels).toHaveLength(1);
  });

  test('a model is downloaded, and a provider asked, through the tunnel', async () => {
    const project = new Project(FILES);
    const { url, tunnels, tunnel } = await network(project, ({ url, headers }, response) => {
      const vector = headers.authorization === 'Bearer k' && '{"data": [{"embedding": [1, 2]}]}';
      response.end(vector || MODEL_FILES[url.split('/').at(-1)]);
    });
    project.configure(`[embeddings.openai]\nbase_url = "${url}"\napi_key_env = "KEY"\nbatch_size = 1`);
    for (const provider of ['local', 'openai']) {
      const { output } = await runCommand(project, ['index', '--embeddings', provider], { HF_ENDPOINT: url, KEY: 'k' });
      expect(output).toContain('embeddings: 3 of 3');
      expect(tunnels.splice(0)[0]).toEqual(tunnel);
    }
  });
});
