// The ways to a tool, behind one function.
import { execFile, fork } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Agent } from '../../test/desktops/client.ts';
import { startHttpServer } from '../../test/desktops/http-server.ts';
import type { Rig, Way } from './rigs.ts';
import { timed } from './timing.ts';

export interface Caller {
  /** Throws the tool's error. */
  call(tool: string, args?: Record<string, unknown>): Promise<{ text: string; ms: number }>;
  stop(): Promise<unknown>;
}

const SCRIPT_MS = 100;
const execute = promisify(execFile);

function throughAgent(agent: Agent, stopServer?: () => Promise<unknown>): Caller {
  return {
    async call(tool, args) {
      let text = '';
      const ms = await timed(async () => {
        text = (await agent.call(tool, args)).text;
      });
      return { text, ms };
    },
    stop: () => agent.stop().then(stopServer),
  };
}

/** In a process of its own, which has the rig's environment and times the call itself. */
function throughLibrary(env: Rig['env']): Caller {
  const host = fork(join(import.meta.dirname, 'library-host.ts'), { env, execArgv: ['--no-warnings'] });
  return {
    async call(tool, args) {
      host.send({ tool, args });
      const [reply] = await once(host, 'message');
      if (reply.error) throw new Error(reply.error);
      return reply;
    },
    stop: () => Promise.all([once(host, 'exit'), host.disconnect()]),
  };
}

/** The script times its own step, so that the start of the command is left out. */
function throughRun([program, ...first]: Rig['argv'], env: Rig['env'], file: string): Caller {
  return {
    async call(tool, args = {}) {
      const script = `const step = () => desktop.call(...${JSON.stringify([tool, args])});
const result = await step();
const began = Date.now();
let count = 0;
for (; Date.now() - began < ${SCRIPT_MS}; count++) await step();
return { ms: (Date.now() - began) / count, text: ${tool === 'da_snapshot' ? 'result.text' : 'JSON.stringify(result).slice(0, 5000)'} };`;
      writeFileSync(file, script);
      return JSON.parse((await execute(program, [...first, 'run', file], { env })).stdout);
    },
    stop: async () => undefined,
  };
}

function throughCommand([program, ...first]: Rig['argv'], env: Rig['env'], session?: string): Caller {
  const command = [...first, 'call', ...(session ? ['--session', session] : [])];
  return {
    async call(tool, args = {}) {
      const words = Object.entries(args).map(
        ([name, value]) => `--${name}=${typeof value === 'string' ? value : JSON.stringify(value)}`,
      );
      const began = performance.now();
      const { stdout } = await execute(program, [...command, tool, ...words], {
        env,
        maxBuffer: 2 ** 26,
      });
      return { text: tool === 'da_snapshot' ? (JSON.parse(stdout).text ?? '') : stdout, ms: performance.now() - began };
    },
    stop: async () => session && execute(program, [...first, 'session', 'close', session], { env }),
  };
}

export async function connect(way: Way, rig: Rig, settings: Rig['env']): Promise<Caller> {
  const env = { ...rig.env, ...settings, TMPDIR: rig.desktop.home };
  if (way === 'stdio') return throughAgent(await (rig.startAgent?.(settings) ?? Agent.start({ argv: rig.argv, env })));
  if (way === 'library') return throughLibrary(env);
  if (way === 'run') return throughRun(rig.argv, env, join(rig.desktop.home, 'step.js'));
  if (way === 'call' || way === 'session')
    return throughCommand(rig.argv, env, way === 'session' ? 'bench' : undefined);
  let ended: Promise<unknown> | undefined;
  const { origin, token, pid } = await startHttpServer({
    home: rig.desktop.home,
    open([, ...flags], options) {
      const server = rig.desktop.open([...rig.argv, ...flags], { ...options, env });
      ended = once(server, 'exit');
      return server;
    },
  });
  const agent = await Agent.overHttp(`${origin}/${token}`, {}, { versionNegotiation: { mode: 'auto' } });
  return throughAgent(agent, async () => process.kill(pid) && ended);
}
