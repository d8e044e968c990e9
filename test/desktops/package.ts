// The npm package's server, for the engines that the binary lacks.
import { resolve } from 'node:path';

export const PACKAGE_SERVER = [process.execPath, resolve(import.meta.dirname, '../../dist/package/da-mcp.js')];
