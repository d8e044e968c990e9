// Builds the npm package's code, and a binary and a VS Code extension for each --target (this machine by default).
import { parseArgs } from 'node:util';
import manifest from '../package.json' with { type: 'json' };
import { assetName } from '../src/base/product.ts';
import { buildPackage } from './build/package.ts';
import { signerFor } from './release/signing.ts';

const { values } = parseArgs({
  options: {
    target: { type: 'string', multiple: true, default: [`${process.platform}-${process.arch}`] },
    'package-only': { type: 'boolean' },
    sign: { type: 'boolean' },
    compress: { type: 'boolean' },
    node: { type: 'string' },
    'update-url': { type: 'string' },
    'public-key': { type: 'string' },
  },
});

const packageInputs = await buildPackage();
for (const target of values['package-only'] ? [] : values.target) {
  const { buildBinary } = await import('./build/binary.ts');
  const { buildExtension, extensionName } = await import('./build/extension.ts');
  const output = `dist/${assetName(target)}`;
  const info = {
    version: manifest.version,
    updateUrl: values['update-url'] || undefined,
    publicKey: values['public-key'] || undefined,
  };
  const signer = values.sign ? signerFor(target, process.env) : undefined;
  await buildBinary({ target, output, info, node: values.node, packageInputs, signer });
  const extension = `dist/${extensionName(target)}`;
  await buildExtension({ target, binary: output, output: extension, isCompressed: values.compress });
  console.log(`Built ${output}${signer ? ', signed,' : ''} and ${extension}`);
}
