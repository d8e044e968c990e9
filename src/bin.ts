// The npm package's command.
import { readPackageAsset } from './library/assets.ts';
import { main } from './main.ts';

void main(process.argv.slice(2), readPackageAsset);
