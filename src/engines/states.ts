import type { State } from '../desktop/accessibility.ts';

/** Lists the states whose values are truthy. */
export const statesWhere = (holds: Partial<Record<State, unknown>>): State[] =>
  (Object.keys(holds) as State[]).filter((state) => holds[state]);
