import type { AddCommand } from './command.ts';

export function addControlCommands(_add: AddCommand): void {}
