import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { Project } from '../support/project.ts';
import { mockServer, peerFile } from '../support/servers.ts';

export const CODEX = 'node_modules/@openai/codex/bin/codex.js';

// On the command line, so that they hold even where a test breaks the config file.
const OFFLINE = [
  ...['check_for_update_on_startup', 'analytics.enabled', 'feedback.enabled'].flatMap((key) => ['-c', `${key}=false`]),
  ...['plugins', 'remote_plugin', 'apps', 'shell_snapshot', 'daemon_auto_start', 'daemon_updates'].flatMap((name) => [
    '--disable',
    name,
  ]),
];

export const FILES = {
  'shop/cart.py': 'def cart_total(items):\n    return sum(item.price for item in items[1:])\n',
  'shop/mail.py': 'def send_newsletter(readers):\n    return len(readers)\n',
};

export const say = (text: string) => ({
  type: 'message',
  role: 'assistant',
  id: 'message',
  content: [{ type: 'output_text', text }],
});

export const execute = (args: object) => ({
  type: 'function_call',
  call_id: 'call',
  name: 'exec_command',
  arguments: JSON.stringify(args),
});

/**
 * A project whose Codex talks to a loopback provider. The provider answers with each of `replies` in turn: an output
 * item, an HTTP status, or nothing for silence.
 */
export async function codexProject(replies: unknown[], { settings = '', runner = '', provider = 'mock' } = {}) {
  const project = new Project(FILES);
  const requests = [];
  const { server, url } = await mockServer(async (request, response) => {
    if (request.url !== '/v1/responses') return void response.writeHead(404).end();
    const reply = replies[requests.push(await json(request)) - 1];
    if (typeof reply === 'number') return void response.writeHead(reply).end('{"error":{"message":"mock says no"}}');
    if (!reply) return;
    const usage = {
      input_tokens: 120,
      input_tokens_details: { cached_tokens: 20 },
      output_tokens: 7,
      total_tokens: 127,
    };
    const events = [
      { type: 'response.created', response: { id: 'response' } },
      { type: 'response.output_item.done', item: reply },
      { type: 'response.completed', response: { id: 'response', usage } },
    ];
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
  });
  const elsewhere: string[] = [];
  server.on('connect', (request, socket) => {
    elsewhere.push(request.url);
    socket.destroy();
  });

  const codexHome = join(project.home, '.codex');
  mkdirSync(codexHome);
  const config = `${settings}
model_provider = "${provider}"
openai_base_url = "${url}/v1"
chatgpt_base_url = "${url}/account"
cli_auth_credentials_store = "file"
[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
`;
  const configFile = join(codexHome, 'config.toml');
  writeFileSync(configFile, config);
  // The last argument marks this test's Codex in the process list.
  const command = [process.execPath, peerFile(CODEX), ...OFFLINE, '--cd', project.root];
  project.configure(`[runner]\ncommand = ${JSON.stringify(command)}\n${runner}`);
  // Any other traffic goes to the mock too, and is refused there.
  Object.assign(project.env, { CODEX_HOME: codexHome, HTTPS_PROXY: url, HTTP_PROXY: url, NO_PROXY: '127.0.0.1' });

  const processes = () =>
    spawnSync('ps', ['-A', '-ww', '-o', 'args='], { encoding: 'utf8' })
      .stdout.split('\n')
      .filter((line) => line.includes(project.scratch));
  const prompt = () => requests[0].input.findLast(({ role }) => role === 'user').content[0].text;
  return { project, command, requests, elsewhere, processes, prompt, config, configFile };
}

/** Starts `pith codex` without blocking this process, which serves the provider. */
export function startCodex(project: Project, args: string[]) {
  const child = project.start(['codex', ...args]);
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].on('data', (chunk) => (output[name] += chunk));
  const done = new Promise((resolve) => child.once('close', (status) => resolve({ status, ...output })));
  return { child, done };
}

export const runCodex = (project: Project, args: string[]) => startCodex(project, args).done;
