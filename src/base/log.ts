export const LOG_LEVELS = ['trace', 'debug', 'info', 'warn', 'error'] as const;
export const LOG_FORMATS = ['text', 'json'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];
export type LogFormat = (typeof LOG_FORMATS)[number];
export type Log = (level: LogLevel, message: string) => void;

/** Writes to stderr, since stdout carries the protocol. */
export function createLog(threshold: LogLevel, format: LogFormat = 'text'): Log {
  return (level, message) => {
    if (LOG_LEVELS.indexOf(level) < LOG_LEVELS.indexOf(threshold)) return;
    console.error(
      format === 'json' ? JSON.stringify({ time: new Date(), level, message }) : `da-mcp ${level}: ${message}`,
    );
  };
}
