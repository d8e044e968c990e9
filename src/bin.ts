// The npm package's entry. Its assets lie beside it.
import { readFileSync } from 'node:fs';
import { main } from './main.ts';

void main(process.argv.slice(2), (name) => readFileSync(new URL(`./${name}`, import.meta.url)));
