// The files that tell each system how to run the server at login. Every argument stays text in them.
import { joinCommandLine } from '../../engines/windows/command-line.ts';

export const SERVICE_NAME = 'da-mcp';
const SUMMARY = 'da-mcp, an MCP server for this desktop';

const xml = (text: string): string => text.replace(/[&<>"\r\n]/g, (character) => `&#${character.charCodeAt(0)};`);

export function systemdUnit(argv: readonly string[]): string {
  const quoted = (word: string): string =>
    `"${word
      .replace(/["\\]/g, '\\$&')
      .replaceAll('%', '%%')
      .replace(
        /[^ -~\u{80}-\u{10ffff}]/gu,
        (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`,
      )}"`;
  // systemd refuses a program whose path has a quote, so sh passes it on. The colon keeps `$` as it is.
  const start = `:/bin/sh -c ${['exec "$0" "$@"', ...argv].map(quoted).join(' ')}`;
  // Not every desktop starts graphical-session.target; the server finds the desktop once it is there.
  return `[Unit]
Description=${SUMMARY}

[Service]
ExecStart=${start}
Restart=always
RestartSec=3
# Programs that an agent has launched outlive a restart.
KillMode=process

[Install]
WantedBy=default.target
`;
}

export function launchdPlist(argv: readonly string[]): string {
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>${SERVICE_NAME}</string>
  <key>ProgramArguments</key>
  <array>${argv.map((word) => `\n    <string>${xml(word)}</string>`).join('')}
  </array>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><true/>
  <key>AbandonProcessGroup</key><true/>
  <key>LimitLoadToSessionType</key><string>Aqua</string>
  <key>ProcessType</key><string>Interactive</string>
</dict>
</plist>
`;
}

/**
 * A headless conhost gives the server a console without a window. Task Scheduler does not restart a program
 * that crashes, so a second trigger fires each minute, and is ignored while the server runs.
 */
export function logonTask(argv: readonly string[], user: string): string {
  const variable = argv
    .join(' ')
    .split('%')
    .slice(1, -1)
    .find((name) => name && process.env[name]);
  if (variable)
    throw new Error(`Task Scheduler would replace %${variable}% in a path. Move that file to another folder.`);
  return `<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo><Description>${SUMMARY}</Description></RegistrationInfo>
  <Triggers>
    <LogonTrigger><Enabled>true</Enabled><UserId>${xml(user)}</UserId></LogonTrigger>
    <TimeTrigger><Repetition><Interval>PT1M</Interval></Repetition><StartBoundary>2020-01-01T00:00:00</StartBoundary><Enabled>true</Enabled></TimeTrigger>
  </Triggers>
  <Principals>
    <Principal id="Author"><UserId>${xml(user)}</UserId><LogonType>InteractiveToken</LogonType><RunLevel>LeastPrivilege</RunLevel></Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <Priority>5</Priority>
  </Settings>
  <Actions Context="Author">
    <Exec><Command>%SystemRoot%\\System32\\conhost.exe</Command><Arguments>${xml(joinCommandLine(['--headless', ...argv]))}</Arguments></Exec>
  </Actions>
</Task>
`;
}
