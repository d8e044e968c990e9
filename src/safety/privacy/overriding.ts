/** The names of an object's members, those of its class included. */
export function memberNames<T extends object>(object: T): (keyof T)[] {
  const names = new Set<string>();
  for (let owner = object; owner && owner !== Object.prototype; owner = Object.getPrototypeOf(owner))
    for (const name of Object.getOwnPropertyNames(owner)) names.add(name);
  names.delete('constructor');
  return [...names] as (keyof T)[];
}

/**
 * An object like `inner`, with some members replaced. A spread would lose the methods of a class and freeze its getters.
 * A replacement that is undefined leaves the member as it is.
 */
export function overriding<T extends object>(inner: T, members: Partial<T>): T {
  const outer = {};
  for (const name of new Set([...memberNames(inner), ...memberNames(members)])) {
    const own = inner[name];
    const fixed = members[name] ?? (typeof own === 'function' ? own.bind(inner) : undefined);
    Object.defineProperty(outer, name, { enumerable: true, get: () => fixed ?? inner[name] });
  }
  return outer as T;
}
