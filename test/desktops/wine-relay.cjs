// Node under Wine cannot use Unix pipes as its streams, but can read and write their descriptors.
// This runs a program with Windows pipes in between. Its argument is {argv, env, only} as JSON in base64.
const { spawn } = require('node:child_process');
const { createReadStream, writeSync } = require('node:fs');

// Node's own code looks at these now and then, which would try to open them.
for (const name of ['stdout', 'stderr']) Object.defineProperty(process, name, { value: {} });

const { argv, env, only } = JSON.parse(Buffer.from(process.argv[2], 'base64').toString());
const inherited = only ? Object.fromEntries(only.map((name) => [name, process.env[name]])) : process.env;
const child = spawn(argv[0], argv.slice(1), { env: { ...inherited, ...env }, windowsHide: true });
const forwardTo = (fd) => (chunk) => {
  for (let written = 0; written < chunk.length; ) written += writeSync(fd, chunk, written);
};
const input = createReadStream('', { fd: 0 });
input.on('data', (chunk) => child.stdin.write(chunk));
for (const event of ['end', 'error']) input.on(event, () => child.stdin.end());
child.stdin.on('error', () => undefined);
child.stdout.on('data', forwardTo(1));
child.stderr.on('data', forwardTo(2));
// A read that is still waiting would keep an ordinary exit from finishing.
child.on('close', (code) => process.reallyExit(code ?? 1));
