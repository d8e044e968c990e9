// Builds the npm package's code, for `npm ci`, `npm pack` and an install from a git URL.
import { installPackages, PINNED_NODE, run } from './setup/packages.mjs';

// An install that had to be made has run this script itself.
if (!installPackages()) run(PINNED_NODE, ['scripts/build.ts', '--package-only']);
