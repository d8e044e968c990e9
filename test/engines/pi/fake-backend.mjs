// A loader for a backend that keeps the rules of pi-computer-use's macOS one: frames are in points, an outline is in
// its image's pixels, refs are new in each look, eight looks are kept, and a point needs a look with an image.
import { appendFileSync } from 'node:fs';
import sharp from 'sharp';

const SCALE = 2;
const node = (role, title, [x, y, w, h], more = {}) => ({ role, title, rect: { x, y, w, h }, children: [], ...more });
const field = { isTextInput: true, canSetValue: true };

const roots = [
  {
    windowId: 71,
    pid: 501,
    title: 'Letter',
    framePoints: { x: 100, y: 50, w: 300, h: 200 },
    colour: 'rgb(200,30,90)',
    nodes: [
      node('AXTextField', 'Subject', [10, 10, 200, 20], { ...field, value: 'Hello' }),
      node('AXTextField', 'Code', [10, 40, 200, 20], { ...field, subrole: 'AXSecureTextField', value: 'hunter2' }),
      node('AXCheckBox', 'Urgent', [10, 70, 80, 20], { canPress: true, value: '0' }),
      node('AXButton', 'Send', [10, 100, 60, 20], { canPress: true }),
      node('AXButton', 'Remove', [10, 130, 60, 20], { canPress: true }),
      node('AXButton', 'Remove', [10, 160, 60, 20], { canPress: true }),
      node('AXButton', 'Far below', [10, 900, 60, 20], { canPress: true, offscreen: true }),
    ],
  },
  { windowId: 72, pid: 502, title: 'Clock', framePoints: { x: 380, y: 20, w: 120, h: 100 }, colour: '#00f', nodes: [] },
];
const looks = new Map();
let [isReady, lookCount] = [false, 0];

const note = (entry) => appendFileSync(`${process.env.HOME}/acts`, `${JSON.stringify(entry)}\n`);
const fail = (code) => Promise.reject(Object.assign(new Error(code.replaceAll('_', ' ')), { code }));
const rootOf = ({ windowId }) => roots.find((root) => root.windowId === windowId);

const backend = {
  name: process.env.PI_BACKEND ?? 'macos',
  async ensureReady(context, state) {
    if (process.env.NO_GRANT && !context.hasUI)
      throw new Error('Grant Accessibility and Screen Recording to the helper.');
    isReady = true;
    return state;
  },
  listApps: async () => [
    { appName: 'Mail', pid: 501 },
    { appName: 'Time', pid: 502 },
  ],
  async listRoots() {
    if (!isReady) return fail('helper_missing');
    const always = { kind: 'window', scaleFactor: SCALE, isOnscreen: true, isMinimized: false, isFocused: true };
    return roots.map(({ nodes, colour, ...root }, zOrder) => ({ ...root, ...always, zOrder })).toReversed();
  },
  getFrontmost: async () => ({ pid: roots[0].pid, windowId: roots[0].windowId }),
  async focusWindow(target) {
    roots.unshift(...roots.splice(roots.indexOf(rootOf(target)), 1));
    return { focused: true };
  },
  async observe({ target, includeImage }) {
    const root = rootOf(target);
    const [lookId, scale] = [`look_${++lookCount}`, includeImage ? SCALE : 1];
    const [width, height] = [root.framePoints.w * scale, root.framePoints.h * scale];
    const refs = new Map(root.nodes.map((one, index) => [`${lookId}:${index}`, one]));
    looks.set(lookId, { root, refs, includeImage });
    looks.delete(`look_${lookCount - 8}`);
    const children = [...refs].map(([wireRef, one], index) => ({
      ...one,
      ref: `@e${index + 2}`,
      wireRef,
      rect: Object.fromEntries(Object.entries(one.rect).map(([side, length]) => [side, length * scale])),
    }));
    const picture = sharp({ create: { width, height, channels: 3, background: root.colour } }).jpeg({ quality: 100 });
    return {
      lookId,
      window: { windowId: root.windowId, framePoints: root.framePoints, scaleFactor: scale },
      image: includeImage ? { jpegBase64: (await picture.toBuffer()).toString('base64'), width, height } : undefined,
      outline: { ...node('AXWindow', root.title, [0, 0, width, height]), ref: '@e1', children },
    };
  },
  async act({ lookId, pid, target, action, params }) {
    const look = looks.get(lookId);
    if (look?.root.pid !== pid) return fail('stale_look');
    const one = look.refs.get(target.ref);
    if ('ref' in target ? !one : !look.includeImage)
      return fail('ref' in target ? 'stale_ref' : 'coordinate_unavailable');
    const { x, y } = look.root.framePoints;
    const at = 'x' in target ? [x + target.x / SCALE, y + target.y / SCALE] : undefined;
    if (action !== 'moveMouse') note({ action, window: look.root.title, on: one?.title, at, ...params });
    if (action === 'setText') one.value = params.text;
    if (one?.role === 'AXCheckBox') one.value = String(1 - one.value);
    if (one?.title === 'Remove') look.root.nodes.splice(look.root.nodes.indexOf(one), 1);
    return { outcome: params.text === 'refused' ? 'didnt' : one ? 'worked' : 'unknown' };
  },
  shutdown: () => note({ action: 'shutdown' }),
};

export default () => backend;
