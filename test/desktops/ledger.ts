import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Witness } from './witness.ts';

/** A Tk table, which has no accessibility tree. It reports the row at its top as it scrolls. */
export function openLedger(desktop, rows, firstRow = 0) {
  const witness = new Witness(join(desktop.home, 'ledger-events'));
  const file = join(desktop.home, 'ledger.json');
  writeFileSync(file, JSON.stringify(rows));
  const script = join(import.meta.dirname, 'ledger-tk.py');
  witness.process = desktop.open(['/usr/bin/python3', script, witness.file, file, String(firstRow)]);
  return witness.ready();
}
