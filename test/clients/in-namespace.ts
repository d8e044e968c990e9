// Runs inside the network namespace: serves the stand-in API, runs the client, and prints what the model was shown.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { networkInterfaces } from 'node:os';
import { createModelApi } from './model-api.ts';

const { port, steps, argv } = JSON.parse(process.argv[2]);
if (Object.keys(networkInterfaces()).join() !== 'lo') throw new Error('The client could reach a network from here.');

const { server, seen } = createModelApi(steps);
await once(server.listen(port, '127.0.0.1'), 'listening');
await once(spawn(argv[0], argv.slice(1), { stdio: ['ignore', 2, 2] }), 'exit');
process.stdout.write(JSON.stringify(seen), () => process.exit(0));
