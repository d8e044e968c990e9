// cross-spawn's own preparation of a command. It exports only `spawn`, which cannot start a program
// without a console window and also let it outlive the server.
declare module '*/cross-spawn/src/parse.js' {
  export function parse(
    command: string,
    args: readonly string[],
    options: { cwd: string; env: NodeJS.ProcessEnv },
  ): { command: string; args: string[]; executableFile?: string; options: { windowsVerbatimArguments?: boolean } };
}
