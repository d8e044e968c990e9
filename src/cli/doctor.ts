import { mkdirSync, writeFileSync } from 'node:fs';
import { release } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { assemble } from '../app/assemble.ts';
import { loadReader } from '../app/reader.ts';
import type { ReadAsset } from '../base/assets.ts';
import { within } from '../base/async.ts';
import { DaError, messageOf, UsageError } from '../base/errors.ts';
import { userFolders } from '../base/folders.ts';
import { createLog } from '../base/log.ts';
import { NAME, VERSION } from '../base/product.ts';
import type { Settings } from '../base/settings.ts';
import { STOP_HOTKEY } from '../desktop/person.ts';
import { Stack } from '../desktop/windows/stack.ts';
import { fileOf, isFound, knownClients } from '../install/clients/catalogue.ts';
import { isSetUp } from '../install/clients/config-file.ts';
import { Service } from '../install/service/service.ts';
import { StopFile } from '../safety/person/stop-file.ts';
import type { Services } from '../tools/tool.ts';
import { encode } from '../vision/encoding.ts';
import { toPicture } from '../vision/picture.ts';
import { PRACTICE_TEXT, practiceFrame } from '../vision/practice.ts';
import type { Finding } from './finding.ts';
import { closeBeforeExit } from './shutdown.ts';

const CHECK_LIMIT_MS = 30_000;

const STOPPED: Finding = {
  name: 'stop',
  status: 'warning',
  detail: 'agents are stopped, so every action gives PAUSED',
  fix: `Run \`${NAME} resume\`.`,
};

interface Check {
  readonly name: string;
  /** The tools work even if this check fails, so its failure is only a warning. */
  readonly isOptional?: true;
  run(): Promise<string>;
}

export interface DoctorOptions {
  readonly json?: boolean;
  readonly selfTest?: boolean;
  readonly report?: string;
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
        const pointer = await desktop.need('pointer');
        const keyboard = await desktop.need('keyboard');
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

/**
 * Checks what protects the person at the desktop. Nobody sits at a private desktop, so there it names the home folder.
 */
async function safetyChecks({ desktop }: Services): Promise<Check[]> {
  const [opening] = await Promise.allSettled([desktop.engine()]);
  // The desktop may have ended since the first checks, and the report must still be printed.
  if (opening.status === 'rejected') return [{ name: 'safety', run: () => Promise.reject(opening.reason) }];
  const { privateDesktop, person } = opening.value;
  if (privateDesktop) return [{ name: 'private desktop', run: async () => `its home is ${privateDesktop.home}` }];
  return [
    {
      name: 'stop hotkey',
      isOptional: true,
      async run() {
        const otherWay = `Stop an agent with \`${NAME} stop\`, or give that command a shortcut of the desktop's own.`;
        if (!person?.watchHotkey) throw new DaError('UNSUPPORTED', 'this desktop offers no global hotkey', otherWay);
        const stopWatching = await person.watchHotkey(STOP_HOTKEY, () => undefined);
        stopWatching();
        return `${STOP_HOTKEY} stops every agent`;
      },
    },
    {
      name: 'own-window guard',
      isOptional: true,
      async run() {
        const [own] = (await Stack.of(desktop)).own;
        if (own) return `a client started here is found in ${own.app}, whose window takes no stray keys or clicks`;
        throw new DaError(
          'NOT_FOUND',
          'it is off for a client started here, as the window of this terminal cannot be identified',
          'Start the client in a terminal window on this desktop, or give the agent a private desktop with --headless.',
        );
      },
    },
  ];
}

function ocrCheck(settings: Settings, readAsset: ReadAsset): Check {
  return {
    name: 'ocr',
    async run() {
      let warning: string | undefined;
      const reader = await loadReader(settings, readAsset, (_, message) => {
        warning = message;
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
      if (warning)
        throw new DaError('OCR_FAILED', warning, 'Run `da-mcp install-tesseract`, or unset DA_MCP_OCR_BACKEND.');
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

/** A file to attach to a bug report. The plain checks' details may name programs and folders, so they are left out. */
function writeReport(file: string, settings: Settings, checks: readonly Finding[], selfTest: readonly Finding[]): void {
  const report = {
    version: VERSION,
    system: `${process.platform}-${process.arch} ${release()}`,
    engine: settings.engine,
    checks: checks.map(({ name, status }) => ({ name, status })),
    selfTest: selfTest.map(({ name, status, detail }) => ({ name, status, detail })),
  };
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, `${JSON.stringify(report, undefined, 2)}\n`);
}

const lineOf = ({ name, status, detail, fix }: Finding): string =>
  `${status.padEnd(8)}${name}: ${detail}${fix ? `\n        Fix: ${fix}` : ''}`;

export async function doctor(options: DoctorOptions, settings: Settings, readAsset: ReadAsset): Promise<number> {
  if (options.report !== undefined && !options.selfTest) throw new UsageError('--report needs --self-test.');
  const log = createLog(settings.log);
  const pipeline = assemble({ ...settings, trace: undefined }, readAsset, log);
  closeBeforeExit(pipeline, log);
  const { services } = pipeline;
  const checks: Finding[] = [];
  for (const check of [...desktopChecks(services), ocrCheck(settings, readAsset)]) checks.push(await findingOf(check));
  if (checks[0].status === 'ok') for (const check of await safetyChecks(services)) checks.push(await findingOf(check));
  if (new StopFile().since() !== undefined) checks.push(STOPPED);
  const selfTest = options.selfTest ? await (await import('./self-test/checks.ts')).runSelfTest(pipeline) : undefined;
  await pipeline.close();
  const report = selfTest && resolve(options.report ?? join(userFolders().cache, 'self-test.json'));
  if (report) writeReport(report, settings, checks, selfTest);

  const clients = knownClients()
    .filter(isFound)
    .map((client) => ({ id: client.id, file: fileOf(client), isSetUp: isSetUp(client) }));
  const findings = [...checks, ...(selfTest ?? [])];
  const ok = findings.every(({ status }) => status !== 'failed');
  const hasService = new Service().isInstalled;
  const lines = [
    `${NAME} ${VERSION} on ${process.platform}-${process.arch}`,
    ...findings.map(lineOf),
    ...clients.map(
      (client) =>
        `client  ${client.id}: ${client.isSetUp ? 'set up' : `not set up; run \`${NAME} install ${client.id}\``}`,
    ),
    ...(clients.length === 0 ? ['client  none found'] : []),
    `service ${hasService ? 'installed' : 'not installed'}`,
    ...(report ? [`report  ${report}, which holds nothing of your screen`] : []),
  ];
  const data = { ok, version: VERSION, checks, selfTest, report, clients, hasService };
  console.log(options.json ? JSON.stringify(data) : lines.join('\n'));
  return ok ? 0 : 1;
}
