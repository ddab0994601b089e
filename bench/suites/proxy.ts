import { once } from 'node:events';
import { Agent, createServer, type IncomingMessage, request } from 'node:http';
import { setTimeout } from 'node:timers/promises';
import { listen } from '../../src/http/listen.ts';
import { PITH, Sandbox } from '../support/sandbox.ts';
import { startServer } from '../support/servers.ts';
import type { Suite } from '../support/suite.ts';

const EVENT = 'data: {"type":"message_start","message":{"model":"m","usage":{"input_tokens":1}}}\n\n';
const TEST_RUN = `${'tests/test_models.py::test_saves_and_loads_again PASSED [ 50%]\n'.repeat(80)}== 80 passed in 1.00s ==\n`;
const WARM_UP = 50;

/** A conversation in which each turn ran the tests, about 5 KB a turn. */
function conversation(turns: number): Buffer {
  const messages = Array.from({ length: turns }, (_, turn) => [
    {
      role: 'assistant',
      content: [{ type: 'tool_use', id: `${turn}`, name: 'Bash', input: { command: 'pytest -v' } }],
    },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: `${turn}`, content: `run ${turn}\n${TEST_RUN}` }] },
  ]);
  return Buffer.from(JSON.stringify({ model: 'm', stream: true, messages: messages.flat() }));
}

export const suite: Suite<{ calls: number }> = {
  description: 'Time the first byte of a stream from a loopback upstream, directly and through the proxy, in pairs.',
  options: (command) => command.option('--calls <count>', 'Pairs of each kind', Number, 300),
  async run({ calls }, log) {
    const upstream = createServer((incoming, outgoing) =>
      incoming.resume().once('end', () => {
        outgoing.writeHead(200, { 'content-type': 'text/event-stream' }).write(EVENT);
        void setTimeout(2).then(() => outgoing.end());
      }),
    );
    const direct = await listen(upstream, 0);
    const agent = new Agent({ keepAlive: true });
    const firstByte = async (url: string, body: Buffer): Promise<number> => {
      const start = performance.now();
      const sent = request(`${url}/v1/messages`, { method: 'POST', agent }).end(body);
      const [reply] = (await once(sent, 'response')) as [IncomingMessage];
      const ended = once(reply, 'end');
      await once(reply, 'data');
      const ms = performance.now() - start;
      await ended;
      return ms;
    };
    for (const flags of [[], ['--compress']]) {
      const args = [PITH, 'proxy', 'start', '--port', '0', '--anthropic', direct, ...flags];
      const { child, address } = await startServer(args, { env: new Sandbox().env });
      for (const body of [conversation(2), conversation(80)]) {
        for (let call = -WARM_UP; call < calls; call++) {
          const [direct_ms, proxied_ms] = [await firstByte(direct, body), await firstByte(address, body)];
          const metrics = { direct_ms, proxied_ms, added_ms: proxied_ms - direct_ms };
          if (call >= 0) log.add({ set: `${Math.round(body.length / 1024)} KB`, tool: `proxy ${flags}`, metrics });
        }
      }
      child.kill();
    }
    upstream.close().closeAllConnections();
  },
};
