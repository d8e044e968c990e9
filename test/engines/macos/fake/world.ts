// The state of the fake Mac, which tests read and change. Places are in points.

const rect = (x, y, width, height) => ({ x, y, width, height });
const node = (AXRole, frame, attributes = {}, children = []) => ({ AXRole, frame, ...attributes, children });
const window = (id, AXTitle, frame, children = [], more = {}) =>
  node('AXWindow', frame, { id, AXTitle, AXMinimized: false, settable: ['AXSize'], ...more }, children);
const field = (frame, attributes) =>
  node('AXTextField', frame, { AXFocused: false, settable: ['AXValue', 'AXFocused'], ...attributes });
const menu = (frame, ...titles) =>
  node(
    'AXMenu',
    frame,
    {},
    titles.map((AXTitle, row) => node('AXMenuItem', rect(frame.x, frame.y + 20 * row, frame.width, 20), { AXTitle })),
  );

function form() {
  const caption = node('AXStaticText', rect(110, 130, 50, 20), { AXValue: 'Name' });
  const rows = Array.from({ length: 8 }, (_, row) =>
    node('AXButton', rect(300, 240 + 30 * row, 100, 20), { AXTitle: `Row ${row}` }),
  );
  return [
    node('AXButton', rect(108, 106, 14, 14), { AXSubrole: 'AXCloseButton' }),
    node('AXGroup', rect(100, 128, 0, 0), {}, [
      caption,
      field(rect(170, 130, 120, 20), { AXTitleUIElement: caption, AXValue: 'Ada' }),
      field(rect(300, 130, 120, 20), { AXSubrole: 'AXSecureTextField', AXPlaceholderValue: 'PIN', AXValue: 'hunter2' }),
    ]),
    node('AXCheckBox', rect(110, 160, 120, 20), { AXTitle: 'Remember me', AXValue: 0 }),
    node('AXPopUpButton', rect(240, 160, 100, 20), {
      AXDescription: 'Size',
      AXValue: 'Small',
      options: menu(rect(240, 160, 100, 40), 'Small', 'Large'),
    }),
    node('AXSlider', rect(350, 160, 100, 20), { AXDescription: 'Volume', AXValue: 5, settable: ['AXValue'] }),
    node('AXButton', rect(110, 200, 80, 24), { AXTitle: 'Save' }),
    node('AXButton', rect(200, 200, 80, 24), { AXTitle: 'Delete', AXEnabled: false }),
    node('AXTextArea', rect(110, 240, 180, 80), { AXDescription: 'Log', AXValue: 'line '.repeat(20_000) }),
    node('AXScrollArea', rect(300, 240, 120, 70), {}, rows),
  ];
}

function app(pid, AXTitle, windows, more = {}) {
  const file = node('AXMenuBarItem', rect(60, 0, 40, 24), { AXTitle: 'File', AXSelected: false }, [
    menu(rect(60, 24, 120, 60), 'New', '', 'Print'),
  ]);
  const bar = node('AXMenuBar', rect(0, 0, 800, 24), {}, [file]);
  return node('AXApplication', undefined, { pid, AXTitle, AXHidden: false, ...more }, [...windows, bar]);
}

export const descendantsOf = (parent) => [parent, ...parent.children.flatMap(descendantsOf)];

function fresh() {
  return {
    granted: JSON.parse(process.env.GRANTED ?? '["Screen Recording", "Accessibility"]'),
    /** What the preflight call remembers. */
    onceGranted: false,
    prompts: [],
    session: { kCGSSessionOnConsoleKey: true },
    /** The functions that this version of macOS lacks. */
    removed: [],
    givesEmptyPictures: false,
    displays: [
      { id: 7, bounds: rect(0, 0, 800, 500), scale: 2, colour: 0x102030 },
      { id: 9, bounds: rect(-640, -100, 640, 480), scale: 1, colour: 0x304050 },
      { id: 11, bounds: rect(0, 0, 800, 500), scale: 1, mirrors: 7 },
    ],
    pointer: { x: 5, y: 5 },
    /** The types of event that never arrive. */
    drops: [],
    events: [],
    lastEventAt: -1e6,
    isPersonActive: false,
    /** Modifiers by name, and other keys by code. */
    heldByPerson: [],
    text: '',
    layout: 'us',
    knownLayout: 'us',
    inputMethod: undefined,
    pasteboard: [],
    opened: [],
    actions: [],
    /** Front to back. */
    apps: [
      app(501, 'Notes', [
        window(41, 'Form', rect(100, 100, 400, 250), form(), { colour: 0xc81e5a }),
        window(42, 'Closed', rect(0, 30, 200, 200), [], { isClosed: true }),
      ]),
      app(502, 'Paint', [
        window(
          51,
          'Canvas ✎',
          rect(-500, 50, 300, 200),
          [node('AXButton', rect(-490, 80, 60, 20), { AXTitle: 'Fill' })],
          {
            colour: 0x00c040,
          },
        ),
        window(52, 'Sketch', rect(520, 300, 200, 150), [], { AXMinimized: true }),
      ]),
    ],
    /** Surfaces above the apps' windows. */
    overlays: [{ id: 3, pid: 90, app: 'Dock', AXTitle: 'Dock', level: 20, frame: rect(0, 0, 800, 500) }],
    processes: { 400: '/Applications/Claude.app/Contents/Frameworks/Helper.app/Contents/MacOS/Helper' },
  };
}

export const world = {
  ...fresh(),
  node,
  reset: () => void Object.assign(world, fresh()),
  all: () => world.apps.flatMap(descendantsOf),
  named: (name) =>
    world.all().find((item) => [item.AXTitle, item.AXDescription, item.AXPlaceholderValue].includes(name)),
};

export const windowsOf = (owner) => owner.children.filter((child) => child.AXRole === 'AXWindow');
export const holds = ({ x, y, width, height }, point) =>
  point.x >= x && point.x < x + width && point.y >= y && point.y < y + height;
