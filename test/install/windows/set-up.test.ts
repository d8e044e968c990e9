import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { scratchFolder } from '../../desktops/fixtures.ts';
import { EXE, IS_WINE, WindowsDesktop, windowsPath } from '../../desktops/windows.ts';

// On real Windows these would raise a prompt, and change the machine.
describe.runIf(IS_WINE)('under Wine', () => {
  let [desktop] = [];
  beforeAll(async () => {
    desktop = await WindowsDesktop.start();
    // Wine lets everyone write everywhere, but not into a folder that is gone.
    rmSync(join(desktop.folder, 'prefix/drive_c/Program Files'), { recursive: true });
  });
  afterAll(() => desktop?.stop());

  /** With a stand-in package manager. */
  function machineWith(manager, script) {
    const folder = scratchFolder();
    writeFileSync(join(folder, `${manager}.cmd`), `@echo off\r\necho ${manager} got %*\r\n${script}\r\n`);
    const env = {
      PATH: `${windowsPath(folder)};C:\\windows\\system32`,

      LOCALAPPDATA: windowsPath(folder),
    };
    return (...flags) => desktop.run([windowsPath(EXE), 'install-tesseract', ...flags], env);
  }

  test('install-tesseract runs winget elevated, and finds the result off the PATH', async () => {
    const home = '%LOCALAPPDATA%\\Programs\\Tesseract-OCR';
    const run = machineWith('winget', `mkdir "${home}"\r\necho x> "${home}\\tesseract.exe"`);
    expect(await run('--dry-run')).toEqual({
      status: 0,
      output: expect.stringMatching(/^Would run:\s+winget install --id tesseract-ocr\.tesseract[^\n]*\n$/),
    });
    expect(await run()).toEqual({
      status: 0,
      output: expect.stringMatching(
        /administrator rights.*winget got "install".*Tesseract-OCR\\tesseract\.exe.*DA_MCP_OCR_BACKEND=cli/s,
      ),
    });
    expect(await run()).toEqual({ status: 0, output: expect.stringMatching(/^Tesseract is installed/) });
  });

  test("install-tesseract reports the elevated run's output and exit code", async () => {
    expect(await machineWith('choco', 'echo no such package 1>&2\r\nexit 7')()).toEqual({
      status: 7,
      output: expect.stringMatching(/choco got "install" "tesseract".*no such package.*exit code 7/s),
    });
  });

  test('the logon task registers, from an odd folder, and is removed again', async () => {
    const folder = join(scratchFolder(), "My 'Tools' & Co");
    mkdirSync(folder);
    copyFileSync(EXE, join(folder, 'da-mcp.exe'));
    const run = (...args) => desktop.run([windowsPath(join(folder, 'da-mcp.exe')), ...args]);
    const tasks = join(desktop.folder, 'prefix/drive_c/windows/system32/tasks');
    const registered = () => (existsSync(tasks) ? readdirSync(tasks).filter((name) => name.startsWith('da-mcp')) : []);
    expect(await run('install-service', '--port', '0')).toMatchObject({ status: 0 });
    expect(registered()).toHaveLength(1);
    // Wine keeps only a part of what it was given.
    const definition = join(
      desktop.folder,
      'prefix/drive_c/users',
      userInfo().username,
      'AppData/Roaming/da-mcp/logon-task.xml',
    );
    expect(readFileSync(definition, 'utf16le')).toMatch(
      /InteractiveToken.*conhost\.exe.*--headless &#34;.*My 'Tools' &#38; Co.da-mcp\.exe&#34; serve --port=0 --http/s,
    );
    // Wine starts no task, so the server is started as the definition says.
    const server = run('serve', '--port=0', '--http');
    await expect.poll(async () => (await run('status')).output, { timeout: 60_000 }).toMatch(/^Server \d+/m);
    expect(await run('uninstall-service')).toMatchObject({ status: 0 });
    expect((await server).status).not.toBe(0);
    expect(registered()).toEqual([]);
  });
});
