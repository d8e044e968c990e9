export const LOG_LEVELS = ['trace', 'debug', 'info', 'warn', 'error'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];
export type Log = (level: LogLevel, message: string) => void;

/** Writes to stderr, since stdout carries the protocol. */
export function createLog(threshold: LogLevel): Log {
  return (level, message) => {
    if (LOG_LEVELS.indexOf(level) >= LOG_LEVELS.indexOf(threshold)) console.error(`da-mcp ${level}: ${message}`);
  };
}
