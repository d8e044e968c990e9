// Screens of forms in real toolkits, labelled by the geometry that their widgets report.
// node scripts/screens/form-screens.ts FOLDER FIRST_SEED COUNT [TOOLKIT[:LOCALE]...]
// The locales of the built-in languages are zh_CN, zh_TW, ja, ko, ru, de, fr, es, pt_BR, it and pl.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { chromium } from 'playwright-core';
import { CHROMIUM_FLAGS, chromiumPath } from '../../test/desktops/chromium.ts';
import { firstLine, sleep } from '../../test/desktops/processes.ts';
import { X11Desktop } from '../../test/desktops/x11.ts';
import { formFile, formLayout, type Widget } from './form-layout.ts';
import { Random } from './random.ts';
import { fontsFor, phrasesIn } from './vocabulary.ts';

const SOURCES = join(import.meta.dirname, 'forms');
const BUILT = resolve('build/forms');
const FONTS = ['DejaVu Sans', 'Liberation Sans', 'Noto Sans', 'Cantarell'];
const THEMES: Record<string, readonly string[]> = {
  tk: ['plain', 'default', 'clam', 'plain-dark', 'alt', 'classic'],
  swing: ['Metal', 'Nimbus', 'CDE/Motif'],
  gtk2: ['Raleigh', 'Adwaita', 'Adwaita-dark'],
  gtk3: ['Adwaita', 'Adwaita:dark', 'HighContrast'],
  qt: ['Fusion', 'Fusion-dark', 'Windows'],
  win32: ['classic', 'themed'],
  web: ['light', 'dark', 'rounded', 'filled'],
};
const WEB_STYLES: Record<string, string> = {
  dark: ':root{color-scheme:dark}',
  rounded: '.field,button{border:1px solid #ced4da;border-radius:6px;padding:6px 10px;background:#fff}',
  filled:
    'body{background:#1e1e1e;color:#ddd}.field{border:0;border-radius:3px;padding:6px;background:#3c3c3c;color:#ddd}',
};
const MANIFEST = `<assembly xmlns="urn:schemas-microsoft-com:asm.v1" manifestVersion="1.0"><dependency><dependentAssembly>
<assemblyIdentity type="win32" name="Microsoft.Windows.Common-Controls" version="6.0.0.0" processorArchitecture="*"
publicKeyToken="6595b64144ccf1df" language="*"/></dependentAssembly></dependency></assembly>`;

interface Form {
  readonly toolkit: string;
  readonly theme: string;
  readonly scale: number;
  readonly font: string;
  readonly widgets: readonly Widget[];
}

function commandFor({ toolkit, theme, scale, font }: Form, file: string): string[] {
  const python = (name: string, look: string): string[] => [
    '/usr/bin/python3',
    join(SOURCES, name),
    file,
    look,
    `${scale}`,
    font,
  ];
  if (toolkit === 'tk') return python('tk_form.py', theme);
  if (toolkit === 'qt') return ['env', `QT_SCALE_FACTOR=${scale}`, ...python('qt_form.py', theme)];
  if (toolkit === 'gtk3') return ['env', `GDK_SCALE=${scale}`, `GTK_THEME=${theme}`, ...python('gtk_form.py', '3.0')];
  if (toolkit === 'gtk2')
    return ['env', `GTK2_RC_FILES=/usr/share/themes/${theme}/gtk-2.0/gtkrc`, ...python('gtk_form.py', '2.0')];
  if (toolkit === 'swing') {
    if (!existsSync(`${BUILT}/SwingForm.class`)) execFileSync('javac', ['-d', BUILT, `${SOURCES}/SwingForm.java`]);
    return [
      'java',
      '-XX:TieredStopAtLevel=1',
      `-Dsun.java2d.uiScale=${scale}`,
      '-cp',
      BUILT,
      'SwingForm',
      file,
      theme,
      `${scale}`,
    ];
  }
  const program = `${BUILT}/${theme}.exe`;
  if (theme === 'themed') writeFileSync(`${program}.manifest`, MANIFEST);
  if (!existsSync(program))
    execFileSync('x86_64-w64-mingw32-gcc', [
      `${SOURCES}/win32-form.c`,
      '-o',
      program,
      '-lcomctl32',
      '-luxtheme',
      '-lgdi32',
    ]);
  return [
    'env',
    `WINEPREFIX=${BUILT}/wine`,
    'WINEDEBUG=-all',
    'WINEDLLOVERRIDES=mscoree,mshtml=',
    'wine',
    program,
    file,
    theme,
    `${scale}`,
  ];
}

async function showProgram(form: Form, picture: string): Promise<number[][]> {
  const desktop = await X11Desktop.start({ width: 960 * form.scale, height: 700 * form.scale });
  try {
    const file = join(desktop.home, 'form.tsv');
    writeFileSync(file, formFile(form.widgets));
    const boxes = await firstLine(
      desktop.open(commandFor(form, file), { stdio: ['ignore', 'pipe', 'inherit'] }).stdout,
    );
    await sleep(form.toolkit === 'swing' ? 1500 : 900);
    desktop.run('scrot', '-o', picture);
    return boxes
      .trim()
      .split(' ')
      .map((box) => box.split(',').map(Number));
  } finally {
    await desktop.stop();
    // Wine remembers the size of its first screen for as long as its server runs.
    if (form.toolkit === 'win32')
      execFileSync('wineserver', ['-w'], { env: { ...process.env, WINEPREFIX: `${BUILT}/wine` } });
  }
}

function htmlOf({ kind, text, x, y, width, height, flags }: Widget): string {
  const size = `${width ? `width:${width}px;` : ''}${height ? `height:${height}px` : 'transform:translateY(-50%)'}`;
  const place = `data-widget ${flags.includes('f') ? 'autofocus' : ''} style="position:absolute;left:${x}px;top:${y}px;${flags.includes('r') ? 'text-align:right;' : ''}${size}"`;
  const isOn = flags.includes('o');
  if (kind === 'label') return `<div ${place}>${text}</div>`;
  if (kind === 'button') return `<button ${place}>${text}</button>`;
  if (kind === 'multiline') return `<textarea class=field ${place}>${text}</textarea>`;
  if (kind === 'select' || kind === 'combo') return `<select class=field ${place}><option>${text}</select>`;
  if (kind === 'checkbox' || kind === 'radio')
    return `<label ${place}><input type=${kind} ${isOn ? 'checked' : ''}> ${text}</label>`;
  if (kind === 'table')
    return `<table ${place}><tr><td>${text.replaceAll('|', '<td>').replaceAll(';', '<tr><td>')}</table>`;
  if (kind !== 'tabs')
    return `<input class=field type=${kind === 'password' ? kind : 'text'} value="${text}" ${place}>`;
  const tabs = text
    .split('|')
    .map((title, index) => `<span class="${index === Number(isOn) ? 'on' : ''}">${title}</span>`);
  return `<div ${place}><nav>${tabs.join('')}</nav></div>`;
}

async function showPage({ theme, scale, font, widgets }: Form, picture: string): Promise<number[][]> {
  const browser = await chromium.launch({ executablePath: chromiumPath(), args: CHROMIUM_FLAGS });
  try {
    const page = await browser.newPage({ viewport: { width: 960, height: 700 }, deviceScaleFactor: scale });
    await page.setContent(`<!doctype html><style>*{box-sizing:border-box;font:14px '${font}'}
      nav{display:flex;border-bottom:1px solid #999}nav span{padding:8px 16px}.on{border-bottom:3px solid #2a6fdb}
      table{border-collapse:collapse}td{border-bottom:1px solid #999}${WEB_STYLES[theme] ?? ''}</style>${widgets.map(htmlOf).join('')}`);
    await page.screenshot({ path: picture, caret: 'initial' });
    return await page.evaluate<number[][]>(`[...document.querySelectorAll('[data-widget]')].map((element) => {
      const { left, top, width, height } = element.getBoundingClientRect();
      return [left, top, width, height].map((length) => Math.round(length * devicePixelRatio));
    })`);
  } finally {
    await browser.close();
  }
}

/** `NAME.json`, beside `NAME.png`. */
export interface FormLabels {
  readonly source: string;
  readonly widgets: readonly (Pick<Widget, 'kind' | 'text' | 'flags' | 'label'> & {
    readonly box: readonly number[];
  })[];
}

async function makeFormScreen(folder: string, toolkit: string, seed: number, locale?: string): Promise<void> {
  const random = new Random(seed * 31 + Object.keys(THEMES).indexOf(toolkit), locale ? phrasesIn(locale) : undefined);
  const themes = THEMES[toolkit];
  const theme = themes[seed % themes.length];
  const scale = Math.floor(seed / themes.length) % 3 === 1 ? 2 : 1;
  const form = {
    toolkit,
    theme,
    scale,
    widgets: formLayout(random),
    font: random.pick(locale ? fontsFor(locale) : FONTS),
  };
  const name = resolve(folder, [locale ?? [], toolkit, seed].flat().join('-'));
  for (const made of [folder, BUILT]) mkdirSync(made, { recursive: true });
  const boxes = await (toolkit === 'web' ? showPage : showProgram)(form, `${name}.png`);
  const labels: FormLabels = {
    source: `Generated form in ${toolkit}: ${theme}, scale ${scale}`,
    widgets: form.widgets.map(({ kind, text, flags, label }, index) => ({
      // A page has no editable drop-down, and its number fields show no arrows.
      kind: toolkit === 'web' && kind === 'spin' ? 'text' : kind,
      text,
      flags,
      label,
      box: boxes[index],
    })),
  };
  writeFileSync(`${name}.json`, JSON.stringify(labels));
}

if (process.argv[1] === import.meta.filename) {
  const [folder, first, count, ...toolkits] = process.argv.slice(2);
  for (let seed = Number(first); seed < Number(first) + Number(count); seed++)
    for (const choice of toolkits.length > 0 ? toolkits : Object.keys(THEMES)) {
      const [toolkit, locale] = choice.split(':');
      await makeFormScreen(folder, toolkit, seed, locale);
    }
}
