// The binary's first code. Node's own code cache holds only a script's top level; the build makes one that
// also holds every function that a start needs. A start-up snapshot would be quicker still, but crashes workers.
import { getRawAsset } from 'node:sea';
import { runProgram } from './program.ts';

const asset = (name: string): Buffer => Buffer.from(getRawAsset(name) as ArrayBuffer);

runProgram(asset('program.cjs').toString('latin1'), asset('program.cache'), require);
