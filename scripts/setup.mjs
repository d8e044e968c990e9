// Installs what a command lacks: `node scripts/setup.mjs build|demo|test|bench`, through npm.
import { installCodeServer } from './setup/code-server.mjs';
import { installPackages } from './setup/packages.mjs';
import { installSystemPackages } from './setup/system.mjs';

installSystemPackages(process.argv[2]);
if (process.argv[2] === 'test') installCodeServer();
installPackages();
