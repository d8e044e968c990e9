#!/usr/bin/env node
// Does what crates/tauri-driver does on Linux: starts the real WebKitWebDriver on a second port, passes every request
// on to it, and turns tauri:options, in alwaysMatch only, into WebKit's own. It has no default ports.
import { spawn } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { parseArgs } from 'node:util';

const { values } = parseArgs({ options: { port: { type: 'string' }, 'native-port': { type: 'string' } } });
const note = (entry) => appendFileSync(`${process.env.HOME}/tauri-driver.log`, `${JSON.stringify(entry)}\n`);
if (!values.port || !values['native-port']) throw new Error('Give both ports.');

const native = spawn('WebKitWebDriver', [`--port=${values['native-port']}`, '--host=127.0.0.1'], { stdio: 'ignore' });
note({ pids: [process.pid, native.pid] });
process.on('SIGTERM', () => {
  native.kill('SIGKILL');
  process.exit(0);
});

function forWebKit(body) {
  const { alwaysMatch = {} } = body.capabilities;
  const { application, args = [] } = alwaysMatch['tauri:options'] ?? {};
  delete alwaysMatch['tauri:options'];
  if (application) alwaysMatch['webkitgtk:browserOptions'] = { binary: application, args };
  return body;
}

createServer(async (incoming, outgoing) => {
  const { method, url: path } = incoming;
  const body = await text(incoming);
  note({ method, path });
  request({ host: '127.0.0.1', port: values['native-port'], method, path, agent: false }, (reply) =>
    reply.pipe(outgoing.writeHead(reply.statusCode)),
  )
    .on('error', () => outgoing.destroy())
    .end(method === 'POST' && path === '/session' ? JSON.stringify(forWebKit(JSON.parse(body))) : body);
}).listen(Number(values.port), '127.0.0.1');
