// Runs the bundled program on the messages that come on stdin, and saves the code that V8 has compiled by then.
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { runProgram } from '../../sea/program.ts';

const [program, cache] = process.argv.splice(2);
const script = runProgram(readFileSync(program, 'latin1'), undefined, createRequire(import.meta.url));
process.on('exit', () => writeFileSync(cache, script.createCachedData()));
