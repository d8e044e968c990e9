// Streams files in and out of the file roots, under the same limits as the file tools.
import { randomUUID } from 'node:crypto';
import { chmod, link, lstat, mkdir, open, rename, rm, stat, writeFile } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { dirname, join } from 'node:path';
import { pipeline as pipe } from 'node:stream/promises';
import { DaError, type ErrorCode, quote, systemCodeOf } from '../base/errors.ts';
import { refuseSecretsIn, withAllowedPath } from '../desktop/files.ts';
import { controlOf } from '../safety/person/control.ts';
import type { Services } from '../tools/tool.ts';
import { sendJson } from './listener.ts';
import type { Pipeline } from './pipeline.ts';

/** A transfer may take any time, as long as it never stands still for this long. */
const IDLE_TIMEOUT_MS = 60_000;
const TOOL_OF_METHOD: Partial<Record<string, string>> = {
  GET: 'da_read_file',
  HEAD: 'da_read_file',
  PUT: 'da_write_file',
};
const STATUS_OF_CODE: Partial<Record<ErrorCode, number>> = {
  INVALID_ARGUMENT: 400,
  DISABLED: 403,
  PERMISSION_DENIED: 403,
  NOT_FOUND: 404,
  INPUT_TOO_LARGE: 413,
  PAUSED: 423,
};

class FileExists extends DaError {
  constructor(path: string) {
    super('INVALID_ARGUMENT', `${quote(path)} exists already`, 'Choose another name, or add ?overwrite=true.');
  }
}

const notAFile = (path: string): DaError =>
  new DaError('INVALID_ARGUMENT', `${quote(path)} is not a plain file`, 'Name a file, as in /files/report.pdf.');

function decodePath(encoded: string): string {
  try {
    return decodeURIComponent(encoded);
  } catch {
    throw new DaError('INVALID_ARGUMENT', `${quote(encoded)} is not a URL's path`, 'Write "%" as %25.');
  }
}

async function download(
  path: string,
  request: IncomingMessage,
  response: ServerResponse,
  { secrets }: Services,
): Promise<void> {
  if (!(await stat(path)).isFile()) throw notAFile(path);
  await refuseSecretsIn(path, secrets);
  const file = await open(path);
  try {
    const { size } = await file.stat();
    response.writeHead(200, {
      'content-type': 'application/octet-stream',
      'content-disposition': 'attachment',
      'content-length': size,
      'x-content-type-options': 'nosniff',
    });
    if (request.method === 'HEAD' || size === 0) return void response.end();
    const content = file.createReadStream({ end: size - 1, autoClose: false });
    await pipe(content, response, { end: false });
    // A file that has shrunk meanwhile must not pass for a whole one.
    if (content.bytesRead < size) response.destroy();
    else response.end();
  } finally {
    await file.close();
  }
}

function requireWithinLimit(size: number, { settings }: Services): void {
  if (size > settings.maxUploadMb * 2 ** 20)
    throw new DaError(
      'INPUT_TOO_LARGE',
      `the file is larger than ${settings.maxUploadMb} MiB`,
      'Split it, or raise DA_MCP_MAX_UPLOAD_MB.',
    );
}

/** The file takes its name only once all of it is on the disk. Gives its size. */
async function upload(
  path: string,
  overwrite: boolean,
  request: IncomingMessage,
  response: ServerResponse,
  services: Services,
): Promise<number> {
  const old = await lstat(path).catch(() => undefined);
  if (old && !old.isFile()) throw notAFile(path);
  if (old && !overwrite) throw new FileExists(path);
  requireWithinLimit(Number(request.headers['content-length'] ?? 0), services);
  await mkdir(dirname(path), { recursive: true });
  if (request.headers.expect) response.writeContinue();

  let size = 0;
  async function* chunks(): AsyncGenerator<Buffer> {
    for await (const chunk of request.iterator({ destroyOnReturn: false })) {
      size += chunk.length;
      requireWithinLimit(size, services);
      yield chunk;
    }
  }
  const staged = join(dirname(path), `.da-mcp-${randomUUID()}`);
  try {
    await writeFile(staged, chunks(), { flag: 'wx', flush: true, mode: old?.mode });
    if (old) await chmod(staged, old.mode);
    if (overwrite) await rename(staged, path);
    // A link fails if the name has been taken meanwhile. FAT and some network drives have no links.
    else
      await link(staged, path).catch((error) =>
        systemCodeOf(error) === 'EEXIST' ? Promise.reject(new FileExists(path)) : rename(staged, path),
      );
  } finally {
    await rm(staged, { force: true });
  }
  return size;
}

/** Answers a request for `/files/PATH` that has shown the token. */
export async function transferFile(
  { services, tools }: Pipeline,
  request: IncomingMessage,
  response: ServerResponse,
  encodedPath: string,
  query: URLSearchParams,
): Promise<void> {
  const tool = TOOL_OF_METHOD[request.method ?? ''];
  if (!tool) return sendJson(response, 405, { error: 'Use GET or PUT.' }, { allow: 'GET, HEAD, PUT' });
  request.setTimeout(IDLE_TIMEOUT_MS, () => request.destroy());
  try {
    if (!tools.some(({ name }) => name === tool))
      throw new DaError(
        'DISABLED',
        `this server does not offer ${tool}`,
        'Start it with --file-roots, and leave that tool on.',
      );
    const given = decodePath(encodedPath);
    await withAllowedPath(given, services.settings.fileRoots, async (path) => {
      if (request.method !== 'PUT') return download(path, request, response, services);
      const pause = controlOf(services).refusal();
      if (pause) throw pause;
      if (given.endsWith('/')) throw notAFile(given);
      const size = await upload(path, query.get('overwrite') === 'true', request, response, services);
      sendJson(response, 201, { path, size });
    });
  } catch (error) {
    if (!(error instanceof DaError) || response.headersSent) throw error;
    const status = error instanceof FileExists ? 409 : (STATUS_OF_CODE[error.code] ?? 500);
    sendJson(response, status, { error: services.secrets.mask(error.message) });
  }
}
