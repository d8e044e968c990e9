type Checks<T> = {
  readonly [Name in keyof T]?: NonNullable<T[Name]> extends (...args: infer Args) => Promise<unknown>
    ? (...args: Args) => unknown
    : never;
};

/**
 * A view of an object in which some asynchronous methods first await a check, which refuses by throwing. Its other
 * members, getters included, are the object's own, and a method that the object lacks stays absent.
 */
export function guarded<T extends object>(target: T, checks: Checks<T>, replacements: Partial<T> = {}): T {
  return new Proxy(target, {
    get(_, name) {
      const member: unknown = Reflect.get(replacements, name) ?? Reflect.get(target, name);
      if (typeof member !== 'function') return member;
      const check: unknown = Object.hasOwn(checks, name) && Reflect.get(checks, name);
      if (typeof check !== 'function') return member.bind(target);
      return async (...args: unknown[]) => {
        await check(...args);
        return member.apply(target, args);
      };
    },
  });
}
