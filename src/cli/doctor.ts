import { assemble } from '../app/assemble.ts';
import { loadReader } from '../app/reader.ts';
import type { ReadAsset } from '../base/assets.ts';
import { within } from '../base/async.ts';
import { DaError, messageOf } from '../base/errors.ts';
import { createLog } from '../base/log.ts';
import { NAME, VERSION } from '../base/product.ts';
import type { Settings } from '../base/settings.ts';
import { fileOf, isFound, knownClients } from '../install/clients/catalogue.ts';
import { isSetUp } from '../install/clients/config-file.ts';
import { Service } from '../install/service/service.ts';
import type { Services } from '../tools/tool.ts';
import { encode } from '../vision/encoding.ts';
import { toPicture } from '../vision/picture.ts';
import { PRACTICE_TEXT, practiceFrame } from '../vision/practice.ts';

const CHECK_LIMIT_MS = 30_000;

interface Check {
  readonly name: string;
  /** No tool stops working without it. */
  readonly isOptional?: true;
  run(): Promise<string>;
}

interface Finding {
  readonly name: string;
  readonly status: 'ok' | 'warning' | 'failed';
  readonly detail: string;
  readonly fix?: string;
}

function desktopChecks({ desktop }: Services): Check[] {
  return [
    {
      name: 'display',
      async run() {
        const { displays, scale } = await desktop.layout();
        return `${displays.map(({ name, area }) => `${name} ${area.width}x${area.height}`).join(', ')}; scale ${scale.toFixed(2)}`;
      },
    },
    {
      name: 'permissions',
      run: async () => (await desktop.engine()).checkPermissions?.() ?? 'this desktop asks for none',
    },
    {
      name: 'capture',
      async run() {
        const layout = await desktop.layout();
        const picture = await desktop.withFrame(layout, layout.primary.area, toPicture);
        await encode(picture, layout.pictureSize(layout.primary.area, false), 'png');
        return `${picture.width}x${picture.height}${picture.rgb.some(Boolean) ? '' : ', all black'}`;
      },
    },
    {
      name: 'input',
      async run() {
        const [pointer, keyboard] = [await desktop.need('pointer'), await desktop.need('keyboard')];
        // A move to where the pointer is, and a chord of no keys, go the whole way without any effect.
        await pointer.move(await pointer.position());
        await (await keyboard.hold([]))();
        return 'the pointer and the keyboard respond';
      },
    },
    { name: 'windows', run: async () => `${(await (await desktop.need('windows')).list()).length} open` },
    { name: 'accessibility', isOptional: true, run: async () => (await desktop.need('accessibility')).describe() },
  ];
}

function ocrCheck(settings: Settings, readAsset: ReadAsset): Check {
  return {
    name: 'ocr',
    async run() {
      let complaint: string | undefined;
      const reader = await loadReader(settings, readAsset, (_, message) => {
        complaint = message;
      });
      const frame = practiceFrame(readAsset('practice.gray'));
      const request = {
        areas: [frame.area],
        signal: AbortSignal.timeout(CHECK_LIMIT_MS),
        capture: async (_: unknown, show: (shown: typeof frame) => void) => show(frame),
      };
      const texts = await reader
        .read(request, (reading) => reading.elements().map(({ text }) => text))
        .finally(() => reader.close());
      if (complaint)
        throw new DaError('OCR_FAILED', complaint, 'Run `da-mcp install-tesseract`, or unset DA_MCP_OCR_BACKEND.');
      if (!texts.includes(PRACTICE_TEXT))
        throw new DaError('OCR_FAILED', 'a sample was misread', 'Run `da-mcp upgrade --force`.');
      return `the ${settings.ocrBackend} backend read a sample`;
    },
  };
}

async function findingOf({ name, isOptional, run }: Check): Promise<Finding> {
  try {
    const detail = await within(CHECK_LIMIT_MS, run());
    if (detail === undefined) throw new DaError('TIMEOUT', 'there was no answer', 'Check that the desktop responds.');
    return { name, status: 'ok', detail };
  } catch (error) {
    const [detail, fix] =
      error instanceof DaError ? [error.reason, error.nextStep] : [messageOf(error), 'Run it again with --log debug.'];
    return { name, status: isOptional ? 'warning' : 'failed', detail, fix };
  }
}

export async function doctor(asJson: boolean, settings: Settings, readAsset: ReadAsset): Promise<number> {
  const pipeline = assemble({ ...settings, trace: undefined }, readAsset, createLog(settings.log));
  const { services } = pipeline;
  const checks: Finding[] = [];
  for (const check of [...desktopChecks(services), ocrCheck(settings, readAsset)]) checks.push(await findingOf(check));
  await pipeline.close();
  const clients = knownClients()
    .filter(isFound)
    .map((client) => ({ id: client.id, file: fileOf(client), isSetUp: isSetUp(client) }));
  const ok = checks.every(({ status }) => status !== 'failed');
  const hasService = new Service().isInstalled;

  const lines = [
    `${NAME} ${VERSION} on ${process.platform}-${process.arch}`,
    ...checks.map(
      ({ name, status, detail, fix }) => `${status.padEnd(8)}${name}: ${detail}${fix ? `\n        Fix: ${fix}` : ''}`,
    ),
    ...clients.map(
      (client) =>
        `client  ${client.id}: ${client.isSetUp ? 'set up' : `not set up; run \`${NAME} install ${client.id}\``}`,
    ),
    ...(clients.length === 0 ? ['client  none found'] : []),
    `service ${hasService ? 'installed' : 'not installed'}`,
  ];
  console.log(asJson ? JSON.stringify({ ok, version: VERSION, checks, clients, hasService }) : lines.join('\n'));
  return ok ? 0 : 1;
}
