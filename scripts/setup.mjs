// Installs what a command lacks: `node scripts/setup.mjs build|demo|test|slow|clients|deploy|bench|model`, through npm.
import { installClients } from './setup/clients.mjs';
import { installCondaPackages } from './setup/conda.mjs';
import { installPackages } from './setup/packages.mjs';
import { installSystemPackages } from './setup/system.mjs';

const purpose = process.argv[2];

installSystemPackages(purpose);
installCondaPackages(purpose);
installPackages();
if (purpose === 'clients') installClients();
