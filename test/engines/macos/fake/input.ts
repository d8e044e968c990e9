import { stringVariable } from './foundation.ts';
import { contentOf, create, library, memory, permanent, put, release, retain } from './runtime.ts';
import { world } from './world.ts';

const TYPES = {
  ...{ 1: 'left down', 2: 'left up', 3: 'right down', 4: 'right up', 5: 'move', 6: 'left drag', 7: 'right drag' },
  ...{ 10: 'key down', 11: 'key up', 12: 'flags', 14: 'system', 22: 'wheel' },
  ...{ 25: 'other down', 26: 'other up', 27: 'other drag' },
};
const FLAGS = { caps: 16, shift: 17, ctrl: 18, alt: 19, cmd: 20, keypad: 21, fn: 23 };
const FIELDS = { 0: 'number', 1: 'clicks', 4: 'dx', 5: 'dy' };
const isModifier = (code) => code >= 0x36 && code <= 0x3f;

/** The characters by key code: plain, with Shift, with Option and with Command. `·` is none, and `´` is a dead key. */
const US = [
  "asdfhgzxcv§bqweryt123465=97-80]ou[ip\rlj'k;\\,/nm.\t `",
  'ASDFHGZXCV±BQWERYT!@#$^%+(&_*)}OU{IP\rLJ"K:|<?NM>\t ~',
];
const LAYOUTS = {
  us: US,
  german: [
    'asdfhgyxcv^bqwerzt123465´97ß80+ouüip\rljäkö#,-nm.\t <',
    'ASDFHGYXCV°BQWERZT!"§$&%´)/?(=*OUÜIP\rLJÄKÖ\';_NM:\t >',
    `${'·'.repeat(37)}@`,
  ],
  russian: ['фывапрячсм>ийцукне123465=97-80ъщгхшз\rдоэлжёб/тью\t ]', 'ФЫВАПРЯЧСМ<ИЙЦУКНЕ'],
  dvorakQwerty: ["aoeudi;qjk§x',.pfy123465]97[80=rg/cl\rnh-ts\\wzbmv\t `", '', '', US[0]],
};
const sources = Object.fromEntries(
  [...Object.keys(LAYOUTS), 'pinyin'].map((name) => [name, permanent('source', name)]),
);
const layoutData = Object.fromEntries(Object.keys(LAYOUTS).map((name) => [name, permanent('data', name)]));
const latin = () => (world.knownLayout === 'russian' ? 'us' : world.knownLayout);

const counts = {};
const pools = [];
// A new event takes on the keyboard's state, in which Caps Lock is on.
const event = (type, details) => create('event', { type, flags: 1 << FLAGS.caps, ...world.pointer, ...details });

function arrive({ type, flags, ...details }) {
  counts[type] = (counts[type] ?? 0) + 1;
  world.lastEventAt = performance.now();
  const held = Object.keys(FLAGS).filter((name) => flags & (1 << FLAGS[name]));
  world.events.push({ type: TYPES[type], flags: held.join('+'), ...details });
  // The pointer's place is kept in whole points.
  if (details.button !== undefined) world.pointer = { x: Math.floor(details.x), y: Math.floor(details.y) };
  const text = type === 10 && (details.text ?? { 36: '\n', 48: '\t' }[details.code]);
  if (text) world.text += world.inputMethod ? '啊' : text;
}

library('CoreGraphics', {
  'CGEventSourceRef CGEventSourceCreate(CGEventSourceStateID)': () => create('events', { suppression: 0.25 }),
  'void CGEventSourceSetLocalEventsSuppressionInterval(CGEventSourceRef, CFTimeInterval)': (source, seconds) => {
    if (source) contentOf(source, 'events').suppression = seconds;
  },
  'uint32_t CGEventSourceCounterForEventType(CGEventSourceStateID, CGEventType)': (_, type) => counts[type] ?? 0,
  // Posted events count as the hardware's too.
  'CFTimeInterval CGEventSourceSecondsSinceLastEventType(CGEventSourceStateID, CGEventType)': () =>
    world.isPersonActive ? 0 : (performance.now() - world.lastEventAt) / 1000,
  'CGEventFlags CGEventSourceFlagsState(CGEventSourceStateID)': () =>
    world.heldByPerson.reduce((flags, key) => flags | (FLAGS[key] ? 1 << FLAGS[key] : 0), 0),
  'bool CGEventSourceKeyState(CGEventSourceStateID, CGKeyCode)': (_, code) => world.heldByPerson.includes(code),
  'CGEventRef CGEventCreate(CGEventSourceRef)': () => event(0),
  'CGEventRef CGEventCreateMouseEvent(CGEventSourceRef, CGEventType, CGPoint, CGMouseButton)': (_, type, at, button) =>
    event(type, { ...at, button }),
  'CGEventRef CGEventCreateKeyboardEvent(CGEventSourceRef, CGKeyCode, bool)': (source, code, isDown) => {
    if (contentOf(source, 'events').suppression > 0) throw new Error("it would lock out the user's keys");
    return event(isModifier(code) ? 12 : 11 - Number(isDown), { code });
  },
  'CGEventRef CGEventCreateScrollWheelEvent2(CGEventSourceRef, CGScrollEventUnit, uint32_t, int32_t, int32_t, int32_t)':
    (_, unit, count, ...wheels) => event(22, { unit: ['pixel', 'line'][unit], wheels: wheels.slice(0, count) }),
  'CGEventType CGEventGetType(CGEventRef)': (address) => contentOf(address, 'event').type,
  'CGPoint CGEventGetLocation(CGEventRef)': (address) => contentOf(address, 'event'),
  'void CGEventSetFlags(CGEventRef, CGEventFlags)': (address, flags) => {
    contentOf(address, 'event').flags = flags;
  },
  'void CGEventSetIntegerValueField(CGEventRef, CGEventField, int64_t)': (address, field, value) => {
    contentOf(address, 'event')[FIELDS[field]] = value;
  },
  'void CGEventKeyboardSetUnicodeString(CGEventRef, UniCharCount, const UniChar *)': (address, count, units) => {
    contentOf(address, 'event').text = memory(units, 2 * Math.min(count, 20)).toString('utf16le');
  },
  'void CGEventPost(CGEventTapLocation, CGEventRef)': (_, address) => {
    const posted = { ...contentOf(address, 'event') };
    if (world.granted.includes('Accessibility') && !world.drops.includes(TYPES[posted.type]))
      setImmediate(arrive, posted);
  },
});

library('Carbon', {
  kTISPropertyUnicodeKeyLayoutData: stringVariable('TISPropertyUnicodeKeyLayoutData'),
  'TISInputSourceRef TISCopyCurrentKeyboardInputSource(void)': () =>
    retain(sources[world.inputMethod ?? world.knownLayout]),
  'TISInputSourceRef TISCopyCurrentKeyboardLayoutInputSource(void)': () => retain(sources[world.knownLayout]),
  'TISInputSourceRef TISCopyCurrentASCIICapableKeyboardInputSource(void)': () => retain(sources[latin()]),
  'TISInputSourceRef TISCopyCurrentASCIICapableKeyboardLayoutInputSource(void)': () => retain(sources[latin()]),
  'void *TISGetInputSourceProperty(TISInputSourceRef, CFStringRef)': (source) =>
    layoutData[contentOf(source, 'source')] ?? null,
  'OSStatus TISSelectInputSource(TISInputSourceRef)': (source) => {
    const name = contentOf(source, 'source');
    Object.assign(world, LAYOUTS[name] ? { layout: name, inputMethod: undefined } : { inputMethod: name });
    return 0;
  },
  'UInt8 LMGetKbdType(void)': () => 40,
  'OSStatus UCKeyTranslate(const void *, UInt16, UInt16, UInt32, UInt32, OptionBits, UInt32 *, UniCharCount, UniCharCount *, UniChar *)':
    (data, code, _action, modifiers, _keyboard, options, deadKeys, most, length, units) => {
      const [plain, shifted, withOption = '', withCommand = plain] = LAYOUTS[contentOf(data, 'data')];
      const found = { 0: plain, 1: withCommand, 2: shifted, 8: withOption }[modifiers]?.[code] ?? '·';
      const isDead = found === '´' && !(options & 1);
      put(deadKeys, 'uint32_t', Number(isDead));
      put(length, 'ulong', isDead || found === '·' ? 0 : memory(units, 2 * most).write(found, 'utf16le') / 2);
      return 0;
    },
});

const SELECTOR = 'otherEventWithType:location:modifierFlags:timestamp:windowNumber:context:subtype:data1:data2:';

library('AppKit', {
  'id objc_getClass(const char *)': (name) => permanent('class', name),
  'SEL sel_registerName(const char *)': (name) => permanent('selector', name),
  'void *objc_autoreleasePoolPush(void)': () => create('pool', undefined, pools[pools.push([]) - 1]),
  'void objc_autoreleasePoolPop(void *)': (pool) => pools.pop() && release(pool),
  'CGEventRef objc_msgSend(id, SEL)': (object, selector) =>
    contentOf(selector, 'selector') === 'CGEvent' ? contentOf(object, 'NSEvent') : null,
  'id objc_msgSend(id, SEL, NSUInteger, CGPoint, NSUInteger, double, NSInteger, id, short, NSInteger, NSInteger)': (
    owner,
    selector,
    type,
    ...rest
  ) => {
    if (contentOf(owner, 'class') !== 'NSEvent' || contentOf(selector, 'selector') !== SELECTOR) return null;
    const inner = event(type, { data: rest.slice(-3) });
    const object = create('NSEvent', inner, [inner]);
    pools.at(-1).push(object);
    return object;
  },
});
