// The files and sites of the programs that only the unseen tasks use.
import { cpSync, mkdirSync } from 'node:fs';
import type { Program, Stage } from '../stage.ts';

export function homeBank(stage: Stage): Program {
  const accounts = ['Savings', 'Wallet'].map(
    (name, at) => `<account key="${at + 1}" pos="${at + 1}" type="1" curr="1" name="${name}" initial="5000"/>`,
  );
  const file = stage.write(
    'money.xhb',
    `<?xml version="1.0"?>\n<homebank v="1.4" d="050602">\n<properties title="Money" curr="1"/>
<cur key="1" iso="EUR" name="Euro" symb="€" syprf="0" dchar="." gchar="," frac="2" rate="0"/>\n${accounts.join('\n')}\n</homebank>`,
  );
  stage.write('.config/homebank/preferences', '[General]\nVersion=562\nShowSplash=false\nShowWelcome=false\n');
  return { argv: ['homebank', file], title: 'money' };
}

export function zim(stage: Stage, pages: string[]): Program {
  stage.write('Notes/notebook.zim', '[Notebook]\nversion=0.4\nname=Notes\nhome=Home\n');
  for (const page of pages)
    stage.write(`Notes/${page}.txt`, `Content-Type: text/x-zim-wiki\n\n====== ${page} ======\nSome words.\n`);
  return { argv: ['zim', '--standalone', stage.path('Notes')], title: 'Notes' };
}

/** Writes pages.pdf, with one line of text on each page. */
export function writePdf(stage: Stage, pages: string[]): string {
  stage.write('pages.txt', pages.join('\n\f'));
  stage.run('soffice', '--headless', '--convert-to', 'pdf', 'pages.txt');
  return stage.path('pages.pdf');
}

const php = (port: number, ...more: string[]): string[] => ['php', '-S', `127.0.0.1:${port}`, ...more];

export function phpLiteAdmin(stage: Stage): Promise<Program> {
  cpSync('/usr/share/phpliteadmin/phpliteadmin.php', stage.path('site/index.php'));
  stage.write('site/phpliteadmin.config.php', "<?php $password = ''; $directory = '..';");
  return stage.site((port) => php(port, '-t', 'site'), '', 'phpLiteAdmin');
}

/** A wiki without accounts, which everyone may edit. */
export function dokuWiki(stage: Stage): Promise<Program> {
  cpSync('/usr/share/dokuwiki', stage.path('wiki'), { recursive: true, dereference: true });
  for (const name of ['attic', 'cache', 'index', 'locks', 'log', 'media', 'media_attic', 'media_meta', 'meta', 'tmp'])
    mkdirSync(stage.path(`wiki/data/${name}`), { recursive: true });
  stage.run('cp', '-rL', '/etc/dokuwiki', 'wiki/conf');
  stage.write('wiki/inc/preload.php', `<?php define('DOKU_CONF', '${stage.path('wiki/conf')}/');`);
  stage.write(
    'wiki/conf/local.php',
    `<?php $conf['savedir'] = '${stage.path('wiki/data')}'; $conf['useacl'] = 0; $conf['updatecheck'] = 0; $conf['title'] = 'Warehouse';`,
  );
  stage.write('wiki/data/pages/start.txt', '====== Start ======\n[[Contacts]] [[Opening hours]] [[Deliveries]]\n');
  stage.write('wiki/data/pages/opening_hours.txt', '====== Opening hours ======\nWe open at nine.\n');
  return stage.site((port) => php(port, '-t', 'wiki'), 'doku.php', 'Warehouse');
}
