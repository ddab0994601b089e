import { expect, test } from 'vitest';
import { lacksPeer, peerFile } from '../support/servers.ts';
import { sse, startProxy, upstream, usageAfter } from './support.ts';

const withSdks = test.skipIf(lacksPeer('node_modules'));
const messages = [{ role: 'user', content: 'hello' }];
const LIMITED = { type: 'error', error: { type: 'rate_limit_error', code: 429, message: 'Slow down' } };

/** The proxy in front of a provider that answers whole or streamed, and refuses the model "limited". */
async function provider(name: string, whole, events) {
  const mock = await upstream(({ url, body }, response) => {
    const asked = url + body;
    const json = { 'content-type': 'application/json', 'retry-after': '7' };
    if (asked.includes('limited')) response.writeHead(429, json).end(JSON.stringify(LIMITED));
    else if (!/"stream":\s*true|alt=sse/.test(asked)) response.writeHead(200, json).end(JSON.stringify(whole));
    else response.writeHead(200, { 'content-type': 'text/event-stream' }).end(sse(events));
  });
  return { ...(await import(peerFile('sdks.ts'))), ...(await startProxy([`--${name}`, mock.url])), mock };
}

async function collect(stream, textOf) {
  let text = '';
  for await (const event of stream) text += textOf(event) ?? '';
  return text;
}

withSdks('the Anthropic SDK', async () => {
  const usage = { input_tokens: 10, cache_read_input_tokens: 90, output_tokens: 5 };
  const message = { type: 'message', role: 'assistant', model: 'm', content: [{ type: 'text', text: 'hi' }], usage };
  const { Anthropic, address, project } = await provider('anthropic', message, [
    { type: 'message_start', message: { ...message, content: [], usage: { ...usage, output_tokens: 1 } } },
    { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
    { type: 'ping' },
    { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: 'hi' } },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 5 } },
    { type: 'message_stop' },
  ]);
  const client = new Anthropic({ baseURL: address, apiKey: 'test', maxRetries: 0 });
  const request = { model: 'm', max_tokens: 9, messages };
  expect(await client.messages.create(request)).toEqual(message);
  expect(await client.messages.stream(request).finalText()).toBe('hi');
  const error = await client.messages.create({ ...request, model: 'limited' }).catch((error) => error);
  expect(error).toBeInstanceOf(Anthropic.RateLimitError);
  expect([error.error, error.headers.get('retry-after')]).toEqual([LIMITED, '7']);
  expect((await usageAfter(project, 3)).m).toMatchObject({ requests: 2, input: 20, cache_read: 180, output: 10 });
});

withSdks('the OpenAI SDK, with Chat', async () => {
  const usage = { prompt_tokens: 100, prompt_tokens_details: { cached_tokens: 90 }, completion_tokens: 5 };
  const completion = { model: 'm', choices: [{ message: { content: 'hi' } }], usage };
  const { OpenAI, address, project } = await provider('openai', completion, [
    { model: 'm', choices: [{ delta: { content: 'hi' } }], usage: null },
    { model: 'm', choices: [], usage },
  ]);
  const { completions } = new OpenAI({ baseURL: `${address}/v1`, apiKey: 'test', maxRetries: 0 }).chat;
  expect(await completions.create({ model: 'm', messages })).toEqual(completion);
  const stream = await completions.create({ model: 'm', messages, stream: true });
  expect(await collect(stream, ({ choices }) => choices[0]?.delta.content)).toBe('hi');
  await expect(completions.create({ model: 'limited', messages })).rejects.toBeInstanceOf(OpenAI.RateLimitError);
  expect((await usageAfter(project, 3)).m).toMatchObject({ requests: 2, input: 20, cache_read: 180, output: 10 });
});

withSdks('the OpenAI SDK, with Responses', async () => {
  const usage = { input_tokens: 100, input_tokens_details: { cached_tokens: 80, cache_write_tokens: 15 } };
  const output = [{ type: 'message', content: [{ type: 'output_text', text: 'hi' }] }];
  const response = { object: 'response', model: 'm', output, usage };
  const { OpenAI, address, project, mock } = await provider('openai', response, [
    { type: 'response.created', response: { model: 'm', usage: null } },
    { type: 'response.output_text.delta', delta: 'hi' },
    { type: 'response.completed', response },
  ]);
  const { responses } = new OpenAI({ baseURL: `${address}/openai/v1`, apiKey: 'test', maxRetries: 0 });
  expect((await responses.create({ model: 'm', input: 'hello' })).output_text).toBe('hi');
  expect(await collect(await responses.create({ model: 'm', stream: true }), ({ delta }) => delta)).toBe('hi');
  await expect(responses.create({ model: 'limited', stream: true })).rejects.toThrow('429 Slow down');
  expect((await usageAfter(project, 3)).m).toMatchObject({ input: 10, cache_read: 160, cache_write_5m: 30 });
  mock.server.close().closeAllConnections();
  await expect(responses.create({ model: 'm' })).rejects.toThrow('502 Pith proxy: No answer from');
});

withSdks('the Gemini SDK', async () => {
  const counts = { promptTokenCount: 100, cachedContentTokenCount: 90, thoughtsTokenCount: 3 };
  const chunk = (text, candidatesTokenCount) => ({
    candidates: [{ content: { parts: [{ text }] } }],
    usageMetadata: { ...counts, candidatesTokenCount },
  });
  const { GoogleGenAI, address, project } = await provider('gemini', chunk('hi', 2), [chunk('h', 1), chunk('i', 2)]);
  const { models } = new GoogleGenAI({ apiKey: 'test', vertexai: false, httpOptions: { baseUrl: address } });
  const request = { model: 'm', contents: 'hello' };
  expect((await models.generateContent(request)).text).toBe('hi');
  expect(await collect(await models.generateContentStream(request), ({ text }) => text)).toBe('hi');
  await expect(models.generateContent({ ...request, model: 'limited' })).rejects.toMatchObject({ status: 429 });
  expect((await usageAfter(project, 3)).m).toMatchObject({ requests: 2, input: 20, cache_read: 180, output: 10 });
});
