import koffi from 'koffi';
import { contentOf, create, library, memory, objectAt, permanent, put, release, retain, variable } from './runtime.ts';
import { world } from './world.ts';

const TYPES = ['string', 'number', 'boolean', 'array', 'element', 'axValue'];
export const typeId = (type) => TYPES.indexOf(type) + 1;
const BOOLEANS = [permanent('boolean', false), permanent('boolean', true)];
const RETAINING = variable(null);

export const stringVariable = (text) => variable(permanent('string', text));

/** A new object for a JavaScript value. A function stands for an object that it creates. */
export function wrap(value) {
  if (typeof value === 'function') return value();
  if (typeof value === 'boolean') return retain(BOOLEANS[Number(value)]);
  if (typeof value !== 'object') return create(typeof value, value);
  if (Array.isArray(value)) {
    const items = value.map(wrap);
    return create('array', items, items);
  }
  const entries = Object.entries(value).flatMap(([key, item]) => (item === undefined ? [] : [[key, wrap(item)]]));
  const dictionary = Object.fromEntries(entries);
  return create('dictionary', dictionary, Object.values(dictionary));
}

function retained(address, count, ...callbacks) {
  if (callbacks.some((given) => given !== RETAINING)) throw new Error('the callbacks are not the address of theirs');
  return koffi.decode(address, 'void *', count).map(retain);
}

function float64(type) {
  if (type !== 6) throw new Error(`the number type ${type} is not a double`);
  return 'double';
}

function copyRange(source, { location, length }, unit, target) {
  if ((location + length) * unit > source.length) throw new Error('the range is out of bounds');
  source.copy(memory(target, length * unit), 0, location * unit);
}

library('CoreFoundation', {
  kCFBooleanFalse: variable(BOOLEANS[0]),
  kCFBooleanTrue: variable(BOOLEANS[1]),
  kCFRunLoopDefaultMode: stringVariable('kCFRunLoopDefaultMode'),
  kCFTypeArrayCallBacks: RETAINING,
  kCFTypeDictionaryKeyCallBacks: RETAINING,
  kCFTypeDictionaryValueCallBacks: RETAINING,
  'CFTypeRef CFRetain(CFTypeRef)': retain,
  'void CFRelease(CFTypeRef)': release,
  'Boolean CFEqual(CFTypeRef, CFTypeRef)': (a, b) => Number(contentOf(a) === contentOf(b)),
  // Few and large, so that elements collide.
  'CFHashCode CFHash(CFTypeRef)': (object) => 2n ** 60n + BigInt(contentOf(object).AXRole.length % 3),
  'CFTypeID CFGetTypeID(CFTypeRef)': (object) => typeId(objectAt(object).type),
  'CFTypeID CFStringGetTypeID(void)': () => typeId('string'),
  'CFTypeID CFNumberGetTypeID(void)': () => typeId('number'),
  'CFTypeID CFBooleanGetTypeID(void)': () => typeId('boolean'),
  'CFTypeID CFArrayGetTypeID(void)': () => typeId('array'),
  'CFStringRef CFStringCreateWithCharacters(CFAllocatorRef, const UniChar *, CFIndex)': (_, units, count) =>
    wrap(memory(units, 2 * count).toString('utf16le')),
  'CFIndex CFStringGetLength(CFStringRef)': (string) => contentOf(string, 'string').length,
  'void CFStringGetCharacters(CFStringRef, CFRange, UniChar *)': (string, range, units) =>
    copyRange(Buffer.from(contentOf(string, 'string'), 'utf16le'), range, 2, units),
  'CFNumberRef CFNumberCreate(CFAllocatorRef, CFNumberType, const void *)': (_, type, value) =>
    wrap(koffi.decode(value, float64(type))),
  'Boolean CFNumberGetValue(CFNumberRef, CFNumberType, void *)': (number, type, out) => {
    put(out, float64(type), contentOf(number, 'number'));
    return 1;
  },
  'Boolean CFBooleanGetValue(CFBooleanRef)': (boolean) => Number(contentOf(boolean, 'boolean')),
  'CFArrayRef CFArrayCreate(CFAllocatorRef, const void **, CFIndex, const void *)': (_, values, count, callbacks) => {
    const items = retained(values, count, callbacks);
    return create('array', items, items);
  },
  'CFIndex CFArrayGetCount(CFArrayRef)': (array) => contentOf(array, 'array').length,
  'const void *CFArrayGetValueAtIndex(CFArrayRef, CFIndex)': (array, index) => contentOf(array, 'array')[index],
  'CFDictionaryRef CFDictionaryCreate(CFAllocatorRef, const void **, const void **, CFIndex, const void *, const void *)':
    (_, keyList, valueList, count, ...callbacks) => {
      const [keys, values] = [keyList, valueList].map((list) => retained(list, count, ...callbacks));
      const entries = keys.map((key, index) => [contentOf(key, 'string'), values[index]]);
      return create('dictionary', Object.fromEntries(entries), [...keys, ...values]);
    },
  'const void *CFDictionaryGetValue(CFDictionaryRef, const void *)': (dictionary, key) =>
    contentOf(dictionary, 'dictionary')[contentOf(key, 'string')] ?? null,
  'CFDataRef CFDataCreate(CFAllocatorRef, const UInt8 *, CFIndex)': (_, bytes, length) =>
    create('data', Buffer.from(memory(bytes, length))),
  'CFIndex CFDataGetLength(CFDataRef)': (data) => contentOf(data, 'data').length,
  'void CFDataGetBytes(CFDataRef, CFRange, UInt8 *)': (data, range, bytes) =>
    copyRange(contentOf(data, 'data'), range, 1, bytes),
  // The bytes live as long as their object, so its address stands for them.
  'const UInt8 *CFDataGetBytePtr(CFDataRef)': (data) => objectAt(data, 'data') && data,
  'CFRunLoopRunResult CFRunLoopRunInMode(CFStringRef, CFTimeInterval, Boolean)': (mode, seconds) => {
    if (seconds > 0 || contentOf(mode, 'string') !== 'kCFRunLoopDefaultMode') throw new Error('it would block');
    world.knownLayout = world.layout;
    return 3;
  },
});
