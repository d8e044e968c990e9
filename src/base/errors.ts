export type ErrorCode =
  | 'INVALID_ARGUMENT'
  | 'OUT_OF_BOUNDS'
  | 'DISPLAY_NOT_FOUND'
  | 'NO_DISPLAY'
  | 'NOT_FOUND'
  | 'AMBIGUOUS'
  | 'STALE'
  | 'TIMEOUT'
  | 'BUSY'
  | 'INTERRUPTED'
  | 'PAUSED'
  | 'DISABLED'
  | 'PERMISSION_DENIED'
  | 'UNSUPPORTED'
  | 'INPUT_TOO_LARGE'
  | 'OCR_FAILED'
  | 'SCRIPT_FAILED'
  | 'INTERNAL';

/** A failure that the caller can act on. Its message reads `CODE: cause. Next step.` */
export class DaError extends Error {
  readonly code: ErrorCode;
  readonly reason: string;
  readonly nextStep: string;
  /** Whether input had reached the desktop before the failure. Such a call must not be repeated without a look. */
  readonly hasActed: boolean;

  constructor(code: ErrorCode, cause: string, nextStep: string, { hasActed = false } = {}) {
    super(`${code}: ${cause.replace(/\.$/, '')}. ${nextStep}`);
    this.code = code;
    this.reason = cause;
    this.nextStep = nextStep;
    this.hasActed = hasActed;
  }
}

/** A mistake on the command line or in a setting. */
export class UsageError extends Error {}

export const exitCodeOf = (error: unknown): number => (error instanceof UsageError ? 2 : 1);

export const hasCode = (error: unknown, ...codes: ErrorCode[]): error is DaError =>
  error instanceof DaError && codes.includes(error.code);

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function systemCodeOf(error: unknown): string | undefined {
  return typeof error === 'object' && error !== null && 'code' in error ? String(error.code) : undefined;
}

/** Quotes a caller's text in a message, cut to a length that keeps the message readable. */
export function quote(text: string, limit = 80): string {
  return JSON.stringify(text.length > limit ? `${text.slice(0, limit)}…` : text);
}
