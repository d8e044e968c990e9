// Text files with secrets in them: a page shows placeholders, and a write turns those back into what the file had.
import { open, readFile, stat } from 'node:fs/promises';
import { DaError, quote } from '../base/errors.ts';
import type { Span } from '../base/secrets/secret.ts';
import { maskSpans } from '../base/secrets/spans.ts';
import type { Secrets } from '../base/secrets.ts';
import { SECRET_MARGIN_BYTES } from '../desktop/files.ts';
import { MAX_PAGE_BYTES, pageLength } from './paging.ts';

/** A larger file cannot have been read and sent back whole. */
const MAX_REWRITTEN_BYTES = 20_000_000;
const MAX_LABEL_LENGTH = 200;

interface Page {
  readonly text: string;
  readonly nextOffset?: number;
}

function decodePage(file: string, bytes: Buffer, offset: number, isCut: boolean): string {
  try {
    // As a stream, it holds back a character that the end of the page cuts.
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes, { stream: isCut });
  } catch {
    throw new DaError(
      'UNSUPPORTED',
      `${quote(file)} is not UTF-8 text from byte ${offset} on`,
      'Start at 0 or at a nextOffset. For a binary file, pass encoding "base64".',
    );
  }
}

/** Secrets are looked for beyond both ends of the page, or short pages would spell one out. */
export async function readPage(
  file: string,
  size: number,
  { offset, length }: { readonly offset: number; readonly length: number },
  secrets: Secrets,
): Promise<Page> {
  const margin = secrets.isEmpty ? 0 : SECRET_MARGIN_BYTES;
  const start = Math.min(margin, offset);
  const end = start + Math.min(length, MAX_PAGE_BYTES);
  const handle = await open(file);
  const { buffer, bytesRead } = await handle
    .read(Buffer.alloc(end + margin), 0, end + margin, offset - start)
    .finally(() => handle.close());
  const bytes = buffer.subarray(0, bytesRead);
  const page = decodePage(file, bytes.subarray(start, end), offset, offset - start + end < size);

  const before = bytes.toString('utf8', 0, start);
  const text = before + bytes.toString('utf8', start);
  const spans = secrets.find(text);
  const cut = before.length + pageLength(page);
  // A page takes all of a secret that it reaches into, so that the pages join with one placeholder for it.
  const last = spans.find((span) => span.start < cut && span.end > cut)?.end ?? cut;
  const nextOffset = offset + Buffer.byteLength(text.slice(before.length, last));
  const masked = maskSpans(text, spans, before.length, last);
  return { text: offset === 0 ? masked.replace(/^\ufeff/, '') : masked, ...(nextOffset < size && { nextOffset }) };
}

/** A placeholder with the word before it on its line and the character after it, as in `password = [secret X];`. */
function inContext(text: string, { start, end }: Span): string {
  const before = text.slice(Math.max(0, start - MAX_LABEL_LENGTH), start).replace(/^.*[\r\n\ufeff]/s, '');
  const [label] = /[\p{L}\p{N}_]*[^\p{L}\p{N}_]*$/u.exec(before) ?? [''];
  return (label + text.slice(start, end + 1)).replace(/\s+/g, '');
}

/** For each placeholder in its context, what the file has in those places, in order. */
function originalsIn(text: string, secrets: Secrets): Map<string, string[]> {
  const spans = secrets.find(text);
  const masked = maskSpans(text, spans);
  // A file may also have a placeholder's very characters, which stand for themselves.
  const hidden = [...spans, ...secrets.placeholdersIn(text)].sort((a, b) => a.start - b.start);
  const originals = new Map<string, string[]>();
  const placeholders = secrets.placeholdersIn(masked);
  if (placeholders.length !== hidden.length) return originals;
  for (const [index, { start, end }] of hidden.entries()) {
    const context = inContext(masked, placeholders[index]);
    if (!originals.has(context)) originals.set(context, []);
    originals.get(context)?.push(text.slice(start, end));
  }
  return originals;
}

/**
 * Puts back the secrets that `content` has as placeholders. Each must stand in the same file, and after the same word, as
 * it does now, so that a write cannot move a secret to where it would be read.
 */
export async function withSecretsKept(content: string, file: string, secrets: Secrets): Promise<string> {
  const placeholders = secrets.placeholdersIn(content);
  if (placeholders.length === 0) return content;
  const info = await stat(file).catch(() => undefined);
  const isRewritten = info?.isFile() && info.size <= MAX_REWRITTEN_BYTES;
  const originals = originalsIn(isRewritten ? await readFile(file, 'utf8') : '', secrets);
  let restored = '';
  let done = 0;
  for (const placeholder of placeholders) {
    const original = originals.get(inContext(content, placeholder))?.shift();
    if (original === undefined)
      throw new DaError(
        'INVALID_ARGUMENT',
        `[secret ${placeholder.name}] stands where the file does not have that secret now, so nothing was written`,
        'Keep each placeholder after the word that it followed when you read this file. A secret cannot be copied.',
      );
    restored += content.slice(done, placeholder.start) + original;
    done = placeholder.end;
  }
  restored += content.slice(done);
  // A short secret is found only as a whole word, so new neighbours could leave it unmasked.
  if (secrets.placeholdersIn(secrets.mask(restored)).length < placeholders.length)
    throw new DaError(
      'INVALID_ARGUMENT',
      'the text around a placeholder has changed, so nothing was written',
      'Keep its line as you read it.',
    );
  return restored;
}
