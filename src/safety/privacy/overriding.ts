/**
 * An object with some of its members replaced. A spread would lose the methods and getters of a class, and those of an
 * engine that are added later. A member that the object lacks stays absent, as a capability that a system lacks must.
 */
export function overriding<T extends object>(inner: T, members: Partial<T>): T {
  const outer = {};
  for (let owner = inner; owner && owner !== Object.prototype; owner = Object.getPrototypeOf(owner)) {
    for (const [key, { value }] of Object.entries(Object.getOwnPropertyDescriptors(owner))) {
      if (key === 'constructor' || Object.hasOwn(outer, key)) continue;
      const name = key as keyof T;
      const member =
        value === undefined
          ? undefined
          : (members[name] ?? (value instanceof Function ? value.bind(inner) : undefined));
      Object.defineProperty(outer, key, { enumerable: true, get: () => member ?? inner[name] });
    }
  }
  return outer as T;
}
