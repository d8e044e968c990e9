import koffi from 'koffi';
import { stringVariable, typeId, wrap } from './foundation.ts';
import { contentOf, create, library, objectAt, put } from './runtime.ts';
import { descendantsOf, holds, windowsOf, world } from './world.ts';

const [INVALID_ELEMENT, CANNOT_COMPLETE, UNSUPPORTED, NO_ACTION, DISABLED] = [-25202, -25204, -25205, -25206, -25211];
const NOT_IMPLEMENTED = -25208;
const VALUE_TYPES = { 1: 'CGPoint', 2: 'CGSize', 4: 'CFRange' };
const MENU_BAR_HEIGHT = 24;
const SYSTEM = { AXRole: 'AXSystemWide', children: [] };
let hasTimeout = false;

const isTrusted = () => world.granted.includes('Accessibility');
const appOf = (node) => world.apps.find((app) => descendantsOf(app).includes(node));
const parentOf = (node) => world.all().find(({ children }) => children.includes(node));
const openWindowsOf = (app) => windowsOf(app).filter(({ isClosed }) => !isClosed);
const axValue = (type, value) => () => create('axValue', { type, value });

/** Each reference to an element is a new object. */
function element(node, pid = appOf(node)?.pid) {
  const address = create('element', node);
  objectAt(address).pid = pid;
  return address;
}

function toObject(value) {
  if (Array.isArray(value)) return value.map(toObject);
  return value.AXRole ? () => element(value) : value;
}

const COMPUTED = {
  AXPosition: ({ frame }) => frame && axValue('CGPoint', frame),
  AXSize: ({ frame }) => frame && axValue('CGSize', frame),
  AXChildren: (node) => node.children,
  AXParent: parentOf,
  AXWindows: openWindowsOf,
  AXFrontmost: (app) => app === world.apps[0],
  AXFocusedWindow: (app) => openWindowsOf(app).find(({ AXMinimized }) => !AXMinimized),
  AXFocusedApplication: () => (world.apps[0].isChromium ? undefined : world.apps[0]),
  AXCloseButton: (window) => window.children.find(({ AXSubrole }) => AXSubrole === 'AXCloseButton'),
  AXNumberOfCharacters: ({ AXValue }) => AXValue?.length,
  AXValue(node) {
    if (node.AXSubrole === 'AXSecureTextField') throw new Error('a password was read');
    if (node.AXValue?.length > 70_000) throw new Error('a whole document was read');
    return node.AXValue;
  },
};

const attribute = (node, name) => (COMPUTED[name] ? COMPUTED[name](node) : node[name]);

/** A message to an element's program. */
const message =
  (answer) =>
  (address, ...args) => {
    const { value: node, pid } = objectAt(address, 'element');
    if (!hasTimeout) throw new Error('a hung program would take six seconds');
    if (!isTrusted()) return DISABLED;
    const app = node === SYSTEM ? world.apps[0] : world.apps.find((found) => found.pid === pid);
    if (!app || app.isHung) return CANNOT_COMPLETE;
    return node === SYSTEM || appOf(node) ? (answer(node, ...args) ?? 0) : INVALID_ELEMENT;
  };

function give(out, value) {
  if (value === undefined) return UNSUPPORTED;
  put(out, 'void *', wrap(toObject(value)));
}

const toFront = (list, item) => list.unshift(...list.splice(list.indexOf(item), 1));

function reshape(window, change) {
  const frame = { ...window.frame, ...change };
  frame.y = Math.max(frame.y, frame.x < 0 ? frame.y : MENU_BAR_HEIGHT);
  window.frame = { ...frame, height: Math.min(frame.height, world.displays[0].bounds.height - frame.y) };
}

function press(node) {
  const parent = parentOf(node);
  if (node.AXSubrole === 'AXCloseButton') parent.isClosed = true;
  if (node.AXRole === 'AXCheckBox') node.AXValue = 1 - node.AXValue;
  if (node.AXRole === 'AXMenuItem') Object.assign(parentOf(parent), { AXValue: node.AXTitle, children: [] });
  if (!node.options) return 0;
  // It answers only once its menu has closed.
  node.children = [node.options];
  return CANNOT_COMPLETE;
}

const ACTIONS = {
  AXPress: press,
  AXRaise: (window) => void toFront(appOf(window).children, window),
  AXCancel: (menu) => void parentOf(menu).children.pop(),
  AXScrollToVisible(node) {
    const { frame, children } = parentOf(node);
    const distance = node.frame.y - frame.y;
    for (const child of children) child.frame.y -= distance;
  },
};

library('ApplicationServices', {
  kAXTrustedCheckOptionPrompt: stringVariable('AXTrustedCheckOptionPrompt'),
  'Boolean AXIsProcessTrusted(void)': () => Number(isTrusted()),
  'Boolean AXIsProcessTrustedWithOptions(CFDictionaryRef)': (options) => {
    if (contentOf(contentOf(options, 'dictionary').AXTrustedCheckOptionPrompt)) world.prompts.push('Accessibility');
    return Number(isTrusted());
  },
  'CFTypeID AXUIElementGetTypeID(void)': () => typeId('element'),
  'CFTypeID AXValueGetTypeID(void)': () => typeId('axValue'),
  'AXUIElementRef AXUIElementCreateSystemWide(void)': () => element(SYSTEM),
  'AXUIElementRef AXUIElementCreateApplication(pid_t)': (pid) =>
    element(
      world.apps.find((app) => app.pid === pid),
      pid,
    ),
  'AXError AXUIElementSetMessagingTimeout(AXUIElementRef, float)': (address, seconds) => {
    hasTimeout ||= contentOf(address, 'element') === SYSTEM && seconds > 0 && seconds <= 1;
    return 0;
  },
  'AXError AXUIElementGetPid(AXUIElementRef, pid_t *)': (address, out) => {
    put(out, 'pid_t', objectAt(address, 'element').pid);
    return 0;
  },
  'waits AXError AXUIElementCopyAttributeValue(AXUIElementRef, CFStringRef, CFTypeRef *)': message((node, name, out) =>
    give(out, attribute(node, contentOf(name, 'string'))),
  ),
  'waits AXError AXUIElementCopyMultipleAttributeValues(AXUIElementRef, CFArrayRef, UInt32, CFArrayRef *)': message(
    (node, names, _options, out) => {
      if (appOf(node)?.answersSingly) return NOT_IMPLEMENTED;
      const value = (name) => attribute(node, contentOf(name, 'string')) ?? axValue('AXError', UNSUPPORTED);
      return give(out, contentOf(names, 'array').map(value));
    },
  ),
  'waits AXError AXUIElementCopyParameterizedAttributeValue(AXUIElementRef, CFStringRef, CFTypeRef, CFTypeRef *)':
    message((node, name, range, out) => {
      const { location, length } = contentOf(range, 'axValue').value;
      return give(out, contentOf(name) === 'AXStringForRange' ? node.AXValue.substr(location, length) : undefined);
    }),
  'waits AXError AXUIElementCopyElementAtPosition(AXUIElementRef, float, float, AXUIElementRef *)': message(
    (app, x, y, out) => {
      const isHit = ({ frame }) => frame && holds(frame, { x, y });
      return give(out, descendantsOf(openWindowsOf(app).find(isHit) ?? app).findLast(isHit));
    },
  ),
  'waits AXError AXUIElementIsAttributeSettable(AXUIElementRef, CFStringRef, Boolean *)': message((node, name, out) =>
    put(out, 'Boolean', Number(node.settable?.includes(contentOf(name, 'string')) ?? false)),
  ),
  'waits AXError AXUIElementSetAttributeValue(AXUIElementRef, CFStringRef, CFTypeRef)': message((node, key, object) => {
    const [name, value] = [contentOf(key, 'string'), contentOf(object)];
    if (name === 'AXFrontmost') toFront(world.apps, node);
    else if (name === 'AXPosition' || name === 'AXSize') reshape(node, value.value);
    else node[name] = value;
  }),
  'waits AXError AXUIElementCopyActionNames(AXUIElementRef, CFArrayRef *)': message((node, out) =>
    give(out, node.hasNoActions ? [] : Object.keys(ACTIONS)),
  ),
  'waits AXError AXUIElementPerformAction(AXUIElementRef, CFStringRef)': message((node, action) => {
    const name = contentOf(action, 'string');
    if (!ACTIONS[name]) return NO_ACTION;
    if (node.hasNoActions) return 0;
    world.actions.push(`${name} ${node.AXTitle ?? node.AXDescription ?? node.AXRole}`);
    return ACTIONS[name](node);
  }),
  'waits AXError _AXUIElementGetWindow(AXUIElementRef, CGWindowID *)': message((node, out) =>
    put(out, 'CGWindowID', node.id),
  ),
  'AXValueRef AXValueCreate(AXValueType, const void *)': (type, value) =>
    axValue(VALUE_TYPES[type], koffi.decode(value, VALUE_TYPES[type]))(),
  'Boolean AXValueGetValue(AXValueRef, AXValueType, void *)': (address, wanted, out) => {
    const { type, value } = contentOf(address, 'axValue');
    if (type === VALUE_TYPES[wanted]) put(out, type, value);
    return Number(type === VALUE_TYPES[wanted]);
  },
});
