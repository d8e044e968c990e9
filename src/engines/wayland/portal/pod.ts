// PipeWire's "plain old data": a size, a type and a body, in 32-bit words. Numbers are from spa/utils/type.h.
const TYPES = { id: 3, int: 4, object: 15, choice: 19 } as const;
const CHOICES = { range: 1, oneOf: 3, flags: 4 } as const;

export type Pod = readonly number[];

const pod = (type: number, body: readonly number[]): Pod => [
  body.length * 4,
  type,
  ...body,
  ...(body.length % 2 ? [0] : []),
];

export const id = (value: number): Pod => pod(TYPES.id, [value]);
export const int = (value: number): Pod => pod(TYPES.int, [value]);

/** The first value is the preferred one. */
export const choice = (kind: keyof typeof CHOICES, type: 'id' | 'int', ...values: number[]): Pod =>
  pod(TYPES.choice, [CHOICES[kind], 0, 4, TYPES[type], ...values]);

export function object(type: number, purpose: number, properties: Readonly<Record<number, Pod>>): Buffer {
  const body = Object.entries(properties).flatMap(([key, value]) => [Number(key), 0, ...value]);
  return Buffer.from(Uint32Array.from(pod(TYPES.object, [type, purpose, ...body])).buffer);
}

/** The words of each property of an object. Of a choice, its values from the preferred one on. */
export function propertiesOf(bytes: Buffer): Map<number, number[]> {
  const words = [...new Uint32Array(Uint8Array.from(bytes).buffer, 0, bytes.length >> 2)];
  const properties = new Map<number, number[]>();
  for (let at = 4; at + 4 <= words.length; ) {
    const [key, , size, type] = words.slice(at, at + 4);
    properties.set(key, words.slice(at + (type === TYPES.choice ? 8 : 4), at + 4 + Math.ceil(size / 4)));
    at += 4 + 2 * Math.ceil(size / 8);
  }
  return properties;
}
