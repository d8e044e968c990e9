import { once } from 'node:events';
import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect } from 'vitest';
import { Agent } from '../../../desktops/client.ts';

const PROGRAM = resolve(import.meta.dirname, '../../../../dist/package/da-mcp.js');

/** The npm package's server on a fake Mac. Its coordinates are physical pixels. */
export class FakeMac {
  home = realpathSync(mkdtempSync(join(tmpdir(), 'da-mcp-mac-')));
  argv = [process.execPath, '--no-warnings', '--import', join(import.meta.dirname, 'install.ts'), PROGRAM];
  env = { HOME: this.home, PATH: '/usr/bin:/bin', DA_MCP_SCALE: '1' };

  async start(env = {}) {
    this.agent = await Agent.start({ argv: this.argv, env: { ...this.env, ...env }, cwd: this.home });
    return this;
  }

  /** Runs a function on the fake's world, in the server's process. It can use nothing but its arguments. */
  async run(work, ...args) {
    const sent = request({ socketPath: join(this.home, 'control'), method: 'POST' });
    const [response] = await once(sent.end(`(${work})(world, ...${JSON.stringify(args)})`), 'response');
    return (await json(response)).value;
  }

  set = (changes) => this.run((world, given) => void Object.assign(world, given), changes);
  get = (name) => this.run((world, key) => world[key], name);

  /** Fails if the engine misused a function, or kept or over-released any object. */
  async stop() {
    try {
      await this.agent?.stop();
      const ending = JSON.parse(readFileSync(join(this.home, 'ending.json'), 'utf8'));
      expect(ending).toEqual({ faults: [], leaks: [] });
    } finally {
      rmSync(this.home, { recursive: true, force: true });
    }
  }
}
