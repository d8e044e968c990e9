// The fake's machinery. Its functions are declared in C, as in Apple's headers, and are called through real function
// pointers, so koffi marshals every argument by the engine's declaration and reads it back by Apple's.
import koffi from 'koffi';

const TYPEDEFS = {
  'void *': `CFTypeRef CFAllocatorRef CFStringRef CFNumberRef CFBooleanRef CFArrayRef CFDictionaryRef CFDataRef
    CGDisplayModeRef CGImageRef CGColorSpaceRef CGContextRef CGEventRef CGEventSourceRef AXUIElementRef AXValueRef
    PasteboardRef PasteboardItemID TISInputSourceRef id SEL`,
  long: 'CFIndex CFNumberType NSInteger',
  ulong: 'CFTypeID CFHashCode UniCharCount ItemCount NSUInteger',
  uint64_t: 'CGEventFlags',
  uint32_t: `UInt32 OptionBits CGDirectDisplayID CGWindowID CGWindowListOption CGWindowImageOption CGEventType
    CGEventField CGMouseButton CGScrollEventUnit CGEventTapLocation AXValueType`,
  int32_t: 'OSStatus CGError AXError CGBlendMode CGEventSourceStateID CFRunLoopRunResult pid_t',
  uint16_t: 'UInt16 UniChar CGKeyCode',
  uint8_t: 'UInt8 Boolean',
  double: 'CFTimeInterval',
};
for (const [type, names] of Object.entries(TYPEDEFS)) for (const name of names.split(/\s+/)) koffi.alias(name, type);
koffi.struct('CGPoint', { x: 'double', y: 'double' });
koffi.struct('CGSize', { width: 'double', height: 'double' });
koffi.struct('CGRect', { origin: 'CGPoint', size: 'CGSize' });
koffi.struct('CFRange', { location: 'CFIndex', length: 'CFIndex' });

/** What would crash, hang or leak a secret on a Mac. */
export const faults = [];
export const memory = (address, length) => Buffer.from(length > 0 ? koffi.view(address, length) : new ArrayBuffer(0));
export const put = (address, type, value) => koffi.encode(address, type, value);

const objects = new Map();
// Tagged pointers use the top bit.
let nextAddress = 1n << 63n;

/** An object with one reference. It releases those that it `holds` when it ends. */
export function create(type, value, holds = []) {
  nextAddress += 16n;
  objects.set(nextAddress, { type, value, holds, count: 1 });
  return nextAddress;
}

export function permanent(type, value) {
  const address = create(type, value);
  objects.get(address).isPermanent = true;
  return address;
}

export function objectAt(address, type) {
  const object = objects.get(address);
  if (!object) throw new Error(`${address} is no live object`);
  if (type && object.type !== type) throw new Error(`a ${object.type} was given as a ${type}`);
  return object;
}

export const contentOf = (address, type) => objectAt(address, type).value;

export function retain(address) {
  objectAt(address).count++;
  return address;
}

export function release(address) {
  const object = objectAt(address);
  if (--object.count > 0) return;
  if (object.isPermanent) throw new Error(`a ${object.type} was released by one who did not own it`);
  objects.delete(address);
  object.holds.forEach(release);
}

export const liveObjects = () =>
  [...objects.values()].filter(({ isPermanent, count }) => !isPermanent || count > 1).map(({ type }) => type);

const libraries = new Map();

/** A key is a C prototype, with `waits` in front if the function waits for another process; or a variable's name. */
export function library(name, definitions) {
  const symbols = libraries.get(name) ?? libraries.set(name, []).get(name);
  for (const [key, body] of Object.entries(definitions)) {
    const declaration = key.replace(/^waits /, '');
    const symbol = /(\w+)(\(|$)/.exec(declaration)[1];
    symbols.push({ symbol, declaration, body, waits: key !== declaration });
  }
}

/** A variable that points to an object. */
export function variable(object) {
  const cell = koffi.alloc('void *', 1);
  put(cell, 'void *', object);
  return cell;
}

function shapeOf(type) {
  const { primitive, members } = koffi.type(type);
  if (members) return Object.values(members).map((member) => shapeOf(member.type));
  return primitive === 'String' ? 'Pointer' : primitive;
}

function bind({ symbol, declaration, body, waits }, result, parameters) {
  const prototype = koffi.proto(declaration.replace('(', `_${parameters.length}(`));
  const apple = [prototype.proto.result, ...prototype.proto.arguments.map(({ type }) => type)];
  const [given, wanted] = [[result, ...parameters], apple].map((types) => String(types.map(shapeOf)));
  if (given !== wanted) faults.push(`${symbol} is declared as ${given}, but is ${wanted}`);
  const guarded = (...args) => {
    try {
      return body(...args);
    } catch (error) {
      faults.push(`${symbol}: ${error.message}`);
      return { Pointer: null, Bool: false }[shapeOf(apple[0])] ?? 0;
    }
  };
  const native = koffi.decode(koffi.register(guarded, koffi.pointer(prototype)), koffi.proto(result, parameters));
  const call = (...args) => {
    if (waits) faults.push(`${symbol} blocked the event loop`);
    return native(...args);
  };
  return Object.assign(call, { async: native.async });
}

/** Stands in for `koffi.load`. */
export function load(path, isRemoved) {
  const [, framework] = /^\/System\/Library\/Frameworks\/(\w+)\.framework\/\1$/.exec(path) ?? [];
  const symbols = libraries.get(framework ?? path);
  function find(name, parameters) {
    const alike = symbols.filter(({ symbol }) => symbol === name && !isRemoved(name));
    if (alike.length === 0) throw new Error(`Cannot find '${name}' in shared library`);
    return alike.find(({ declaration }) => declaration.split(',').length === parameters?.length) ?? alike[0];
  }
  return {
    func: (name, result, parameters) => bind(find(name, parameters), result, parameters),
    symbol: (name) => find(name).body,
  };
}
