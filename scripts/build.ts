import { buildBinary } from './build/binary.ts';
import { buildPackage } from './build/package.ts';

await buildPackage();
console.log(`Built ${await buildBinary()}`);
