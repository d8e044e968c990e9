import { parseArgs } from 'node:util';
import { buildPackage } from './build/package.ts';

const { values } = parseArgs({ options: { 'package-only': { type: 'boolean' } } });
const inputs = await buildPackage();
if (!values['package-only']) {
  const { buildBinary } = await import('./build/binary.ts');
  console.log(`Built ${await buildBinary(inputs)}`);
}
