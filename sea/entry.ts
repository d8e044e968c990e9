// The program as the binary runs it. Its assets are in the blob.
import './plain-title.ts';
import { getRawAsset } from 'node:sea';
import { main } from '../src/main.ts';
import { fitAddressSpace } from './address-space.ts';
import { optimiseOnlyHotCode } from './compiler.ts';

optimiseOnlyHotCode();
void fitAddressSpace().then(() =>
  main(process.argv.slice(2), (name) => new Uint8Array(getRawAsset(name) as ArrayBuffer)),
);
