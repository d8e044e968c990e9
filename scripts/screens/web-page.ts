// A page with every kind of text that is hard to read, in a random font, size and theme.
import { Random } from './random.ts';

const FONTS = [
  'DejaVu Sans',
  'Liberation Sans',
  'Noto Sans',
  'Cantarell',
  'Open Sans',
  'Roboto',
  'Inter',
  'Carlito',
  'Lato',
  'Liberation Serif',
];
const MONOSPACE = ['DejaVu Sans Mono', 'Liberation Mono', 'Fira Code'];
const FILLS = [
  '#0d6efd;color:#fff',
  '#198754;color:#fff',
  '#dc3545;color:#fff',
  '#ffc107;color:#000',
  '#6f42c1;color:#fff',
  '#0dcaf0;color:#000',
  '#6c757d;color:#fff',
];
/** Page, panel, text, faint text, border and link. */
const THEMES = {
  white: '#fff #f6f7f9 #1f2328 #9aa0a6 #d0d7de #0969da',
  night: '#1e1e1e #2b2b2c #d4d4d4 #6e6e6e #454545 #3794ff',
  paper: '#fdf6e3 #eee8d5 #586e75 #a5aeae #d3cbb7 #268bd2',
  ink: '#0d1117 #161b22 #c9d1d9 #586069 #30363d #58a6ff',
  silver: '#ececec #fafafa #000 #a0a0a0 #b4b4b4 #0000ee',
  frost: '#2e3440 #3b4252 #eceff4 #7b88a1 #4c566a #88c0d0',
  plum: '#300a24 #411934 #fff #8f7687 #63405a #ff9d6b',
};
const ICONS = [
  '<circle cx="7" cy="7" r="5"/><path d="M11 11l4 4"/>',
  '<path d="M1 8l7-7 7 7M3 7v8h4v-4h2v4h4V7"/>',
  '<path d="M1 3h5l2 2h7v9H1z"/>',
  '<path d="M2 4h12M6 4V2h4v2M4 4l1 11h6l1-11M7 7v5M9 7v5"/>',
  '<path d="M8 1l2 5h5l-4 3 1 6-4-3-4 3 1-6-4-3h5z"/>',
  '<path d="M1 3h14v10H1zM1 3l7 6 7-6"/>',
];

const times = (count: number, make: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => make(index)).join('');
const label = (kind: string, text: string, style = ''): string =>
  `<span data-kind="${kind}" style="${style}">${text}</span>`;

function sections(random: Random): string[] {
  const icon = (): string => `<svg viewBox="0 0 16 16">${random.pick(ICONS)}</svg>`;
  const toggle = (type: string): string =>
    `<div><label data-kind="${type}"><input type="${type}" ${random.pick(['', 'checked'])}> ${random.phrase(1, 3)}</label></div>`;
  const noise = `<filter id="f"><feTurbulence type="fractalNoise" baseFrequency="0.0${random.int(1, 4)}" numOctaves="5" seed="${random.int(1, 99)}"/><feColorMatrix values="1.5 0 0 0 -.4 0 1.4 0 0 -.3 .5 0 1 0 -.3 0 0 0 0 1"/></filter>`;
  const wallpaper = `url('data:image/svg+xml,${encodeURIComponent(`<svg xmlns="http://www.w3.org/2000/svg" width="500" height="200">${noise}<rect width="500" height="200" filter="url(#f)"/></svg>`)}')`;
  const caption = (): string =>
    label(
      'other',
      random.phrase(1, 2),
      'width:5.5em;text-align:center;color:#fff;text-shadow:0 1px 2px #000,0 0 2px #000',
    );
  return [
    `<p>${times(4, () => label('button', random.phrase(1, 2), `background:${random.pick(FILLS)}`))}</p>`,
    `<p>${label('button', random.phrase(1), 'border:1px solid var(--border)')}${label('button', random.phrase(1), 'border:1px solid var(--border);color:var(--faint)')}${label('button', icon() + random.phrase(1), 'border:1px solid var(--link);color:var(--link)')}</p>`,
    `<p>${times(3, () => label('other', random.phrase(1), `background:${random.pick(FILLS)};font:bold max(9px,.78em) var(--font);padding:.25em .55em;border-radius:${random.pick(['.3em', '1em'])}`))}</p>`,
    times(
      2,
      (index) =>
        `<p>${label('label', random.phrase(1, 2))}<input data-kind="input" ${index ? 'placeholder' : 'value'}="${random.phrase(1, 2)}"></p>`,
    ),
    times(3, () => toggle('checkbox')) + times(3, () => toggle('radio')),
    `<table>${times(5, () => `<tr><td data-kind="other">${random.phrase(1, 2)}${times(2, () => `<td data-kind="other" align="right">${random.figure()}`)}`)}</table>`,
    `<nav>${times(5, (index) => label('menu-item', random.phrase(1, 3), ['', 'background:#2a6fdb;color:#fff', '', 'color:var(--faint)'][index]))}</nav>`,
    `${times(3, () => `<p>${icon()}${label('label', random.phrase(1, 3))}</p>`)}<p>${times(4, icon)}</p>`,
    `<div>See ${label('other', random.phrase(2), 'color:var(--link);text-decoration:underline')} or ${label('other', random.phrase(2), 'background:#3584e4;color:#fff')} now</div>`,
    `<pre style="font-family:${random.pick(MONOSPACE)}">${times(4, () => `${label('other', random.phrase(2).toLowerCase(), 'color:var(--link)')} = ${label('other', random.figure())};\n`)}</pre>`,
    `<div>${label('label', random.phrase(1), `font-size:${random.int(24, 80)}px;font-weight:${random.pick([400, 700])}`)}</div><div>${label('label', random.phrase(3), 'font-size:9px')}</div>`,
    `<p style="background:${wallpaper};padding:1.5em 1em">${times(3, caption)}</p>`,
    `<p style="background:linear-gradient(${random.int(0, 180)}deg,#7b2ff7,#f107a3,#e8590c);padding:1em">${times(2, caption).replaceAll('text-shadow', 'x')}</p>`,
  ];
}

export function webPage(seed: number): { html: string; scale: number; hasSubpixels: boolean; source: string } {
  const random = new Random(seed);
  const [theme, colours] = Object.entries(THEMES)[seed % 7];
  const [page, panel, text, faint, border, link] = colours.split(' ');
  const font = FONTS[seed % FONTS.length];
  const size = random.int(11, 16);
  const scale = random.pick([1, 1, 1, 1, 1.25, 1.5, 2, 3]);
  const radius = random.pick([0, 3, 6]);
  const html = `<!doctype html><style>
    :root { --font:'${font}'; --faint:${faint}; --border:${border}; --link:${link}; color-scheme:${seed % 7 === 0 || seed % 7 === 2 || seed % 7 === 4 ? 'light' : 'dark'} }
    body { margin:0; font:${size}px var(--font); background:${page}; color:${text} }
    header { background:${panel}; border-bottom:1px solid ${border}; display:flex }
    header span { padding:.4em .75em }
    main { columns:3; padding:1em } section { break-inside:avoid; padding:.6em 0 }
    p { display:flex; flex-wrap:wrap; gap:.7em; align-items:center; margin:.4em 0 }
    svg { width:1.2em; fill:none; stroke:currentColor; stroke-width:1.4 }
    [data-kind=button] { display:flex; gap:.5em; padding:.45em .9em; border-radius:${radius}px }
    [data-kind=input] { font:inherit; width:14em; padding:.35em .5em; border:1px solid ${border}; border-radius:${radius}px; background:${panel}; color:inherit }
    ::placeholder { color:${faint} }
    table { border-collapse:collapse } td { border:1px solid ${random.pick([border, faint])}; padding:0 1px; min-width:5em }
    nav { width:17em; padding:.3em 0; background:${panel}; border:1px solid ${border}; box-shadow:0 3px 8px #0005; border-radius:${radius}px }
    nav span { display:block; padding:.35em 1.5em }
  </style><header>${times(5, () => label('menu', random.phrase(1)))}</header><main>${sections(random)
    .map((section) => `<section>${section}</section>`)
    .join('')}</main>`;
  const hasSubpixels = random.int(0, 1) === 1;
  return {
    html,
    scale,
    hasSubpixels,
    source: `Generated page ${seed} in Chromium: ${font} ${size}px, ${theme} theme, scale ${scale}, ${hasSubpixels ? 'subpixel' : 'grey'} smoothing`,
  };
}
