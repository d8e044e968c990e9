/** The outcome of one of doctor's checks. Only `failed` means that a tool will not work. */
export interface Finding {
  readonly name: string;
  readonly status: 'ok' | 'skipped' | 'warning' | 'failed';
  readonly detail: string;
  readonly fix?: string;
}
