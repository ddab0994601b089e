import { text } from 'node:stream/consumers';
import { mockServer } from '../support/servers.ts';

type Step = { name: string; input: object };

/** Stands in for the Messages API. A prompt that holds a script's name gets its calls in turn, and then "done". */
export async function scriptedModel(scripts: Record<string, Step[]>) {
  const requests = [];
  const results = Object.fromEntries(Object.keys(scripts).map((name) => [name, []]));
  const { url } = await mockServer(async (request, response) => {
    const body = JSON.parse((await text(request)) || '{}');
    if (!body.stream) return void response.end('{"input_tokens":1}');
    requests.push(body);
    const blocks = body.messages.flatMap(({ role, content }) =>
      role === 'assistant' ? [] : typeof content === 'string' ? { text: content } : content,
    );
    const nameIn = (block) => Object.keys(scripts).find((name) => block.text?.includes(`script:${name}`));
    const start = blocks.findLastIndex(nameIn);
    const name = start >= 0 && body.tools?.length && nameIn(blocks[start]);
    const answered = blocks.slice(start).filter(({ type }) => type === 'tool_result');
    if (name) results[name] = answered.map(({ content }) => content.map?.((part) => part.text).join('\n') ?? content);
    const step = name && scripts[name][answered.length];
    const [block, delta] = step
      ? [
          { type: 'tool_use', id: `toolu_${requests.length}`, name: step.name, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(step.input) },
        ]
      : [
          { type: 'text', text: '' },
          { type: 'text_delta', text: 'done' },
        ];
    const usage = { input_tokens: 10, output_tokens: 1 };
    const message = { id: `msg_${requests.length}`, role: 'assistant', model: body.model, content: [], usage };
    const events = [
      { type: 'message_start', message },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: step ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ];
    response.setHeader('content-type', 'text/event-stream');
    response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
  });
  return { url, requests, results };
}
