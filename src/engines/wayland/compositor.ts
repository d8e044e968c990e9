import type { Capabilities } from '../../desktop/engine.ts';
import type { LinuxAccessibility } from '../linux/accessibility.ts';
import type { InputMethods } from '../linux/input-method.ts';
import type { Connection } from './client/connection.ts';
import type { Seat } from './client/seat.ts';
import type { Outputs } from './outputs.ts';

/** What every compositor gives to any program. */
export interface Compositor {
  readonly wayland: Connection;
  readonly seat: Seat;
  readonly outputs: Outputs;
  readonly accessibility: LinuxAccessibility;
  readonly inputMethods: InputMethods;
  readonly environment: NodeJS.ProcessEnv;
}

/** One family of compositors' way to see and act. */
export interface Driver extends Capabilities {
  checkPermissions?(): string;
  close(): Promise<void>;
}
