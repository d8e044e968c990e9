// A stand-in for the model APIs of Anthropic and OpenAI. It plays a fixed list of tool calls and records every request.
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const USAGE = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };

/** Anthropic's Messages API, which Claude Code and OpenCode use. */
const MESSAGES = {
  hasTools: ({ tools }) => tools?.length > 0,
  outputsIn: ({ messages }) =>
    messages
      .flatMap(({ content }) => (Array.isArray(content) ? content : []))
      .filter(({ type }) => type === 'tool_result'),
  events(request, step, id) {
    const name = step && request.tools.find((tool) => tool.name.endsWith(step.name))?.name;
    const [block, delta] = step
      ? [
          { type: 'tool_use', id, name, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(step.args) },
        ]
      : [
          { type: 'text', text: '' },
          { type: 'text_delta', text: 'Done.' },
        ];
    const message = { id, type: 'message', role: 'assistant', model: request.model, content: [], usage: USAGE };
    return [
      { type: 'message_start', message },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: step ? 'tool_use' : 'end_turn' }, usage: USAGE },
      { type: 'message_stop' },
    ];
  },
};

/** Codex's models call tools from scripts. This one shows itself a result whole, and an image as an image. */
const scriptOf = ({ name, args, script }) => `// @exec: {"yield_time_ms": 200000}
${
  script ??
  `const result = await tools.mcp__da_mcp__${name}(${JSON.stringify(args)});
if (result.content[0].type === 'image') image(result.content[0]);
else text(result);`
}`;

/** OpenAI's Responses API, which Codex uses. */
const RESPONSES = {
  hasTools: ({ input }) => input.some(({ type }) => type === 'additional_tools'),
  outputsIn: ({ input }) => input.filter(({ type }) => type === 'custom_tool_call_output'),
  events(_, step, id) {
    const item = step
      ? { type: 'custom_tool_call', call_id: id, name: 'exec', input: scriptOf(step) }
      : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Done.' }] };
    return [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id, usage: USAGE } },
    ];
  },
};

/** `last` is the latest request that offered tools, and so holds the whole conversation. */
export function createModelApi(steps) {
  const seen = { last: undefined, outputs: [] };
  const server = createServer(async (incoming, response) => {
    const api = { '/v1/messages': MESSAGES, '/v1/responses': RESPONSES }[incoming.url.split('?')[0]];
    if (!api || incoming.method !== 'POST') return void response.writeHead(404).end('{}');
    const request = await json(incoming);
    // Clients also ask for titles and summaries, without tools.
    const isTurn = api.hasTools(request);
    if (isTurn) Object.assign(seen, { last: request, outputs: api.outputsIn(request) });
    const turn = seen.outputs.length;
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of api.events(request, isTurn ? steps[turn] : undefined, `call_${turn}`))
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    response.end();
  });
  return { server, seen };
}
