import envPaths from 'env-paths';
import manifest from '../../package.json' with { type: 'json' };

export const NAME: string = manifest.name;
export const VERSION: string = manifest.version;
export const DESCRIPTION: string = manifest.description;

export const userFolders = (): { data: string; config: string; cache: string } => envPaths(NAME, { suffix: '' });
