import { expect } from 'vitest';

/** Prints a process's footprint after each round, and requires the last rounds to stay within what the first half took. */
export function expectFlat(name, rounds, maxGrowth = 1.1) {
  for (const measure of Object.keys(rounds[0])) {
    const values = rounds.map((round) => round[measure]);
    console.log(`${name} ${measure}: ${values.join(' ')}`);
    expect
      .soft(Math.max(...values.slice(-3)), `${name} ${measure}`)
      .toBeLessThanOrEqual(maxGrowth * Math.max(...values.slice(0, values.length / 2)));
  }
}
