// The page grows by appending and has no script, so it is whole even after a crash, and screen text in it stays text.
import type { EncodedImage } from '../../vision/encoding.ts';

/** The last entry has no tool, only the screen. */
export interface Entry {
  readonly number: number;
  readonly time: string;
  readonly durationMs?: number;
  readonly tool?: string;
  readonly arguments?: unknown;
  readonly result?: unknown;
  readonly error?: { readonly code: string; readonly message: string };
}

const STYLE = `
:root { color-scheme: light dark; font: 15px system-ui, sans-serif }
body { max-width: 1500px; margin: auto; padding: 1em }
article { display: grid; grid-template-columns: minmax(0, 2fr) minmax(0, 3fr); gap: 1em; padding: 1em 0; border-top: 1px solid #8886 }
h2 { font-size: 1em; margin: 0 }
small { font-weight: normal; opacity: .7 }
pre { white-space: pre-wrap; overflow-wrap: anywhere; max-height: 22em; overflow: auto; font-size: 13px }
.failed h2, .failed .outcome { color: #e5484d }
figure { margin: 0 0 .5em; overflow: auto }
img { display: block; max-width: 100% }`;

const escaped = (text: string): string => text.replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);

export function timelineStart(began: string): string {
  return `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>da-mcp trace</title><style>${STYLE}</style><h1>da-mcp trace <small>${escaped(began)}</small></h1>\n`;
}

function figure({ format, data }: EncodedImage, caption: string): string {
  return `<figure><figcaption><small>${caption}</small></figcaption><img loading="lazy" alt="${caption}" src="data:image/${format};base64,${data.toString('base64')}"></figure>`;
}

export function timelineEntry(entry: Entry, screen: EncodedImage | undefined, images: readonly EncodedImage[]): string {
  const { number, time, durationMs, tool, result, error } = entry;
  const outcome = error?.message ?? (typeof result === 'string' ? result : JSON.stringify(result));
  const call = tool
    ? `<h2>${number}. ${escaped(tool)} <small>${time.slice(11, 23)}, ${durationMs} ms</small></h2>` +
      `<pre>${escaped(JSON.stringify(entry.arguments))}</pre><pre class="outcome">${escaped(outcome)}</pre>`
    : `<h2>End <small>${time.slice(11, 23)}</small></h2>`;
  const figures = [
    ...(screen ? [figure(screen, tool ? 'The screen before' : 'The screen at the end')] : []),
    ...images.map((image) => figure(image, 'Returned')),
  ];
  return `<article${error ? ' class="failed"' : ''}><div>${call}</div><div>${figures.join('')}</div></article>\n`;
}
