// The self-test's window on macOS, as a program in JavaScript for Automation, which every Mac can run.
import { TICK_MS } from './native-window.ts';
import { LABELS, REQUEST_FILE, STATE_FILE, TARGET_SIZE } from './protocol.ts';

/** It does what `window.ts` does on the other systems. Its one argument is the folder. */
const SCRIPT = `
ObjC.import('Cocoa');
function run([folder]) {
  const labels = ${JSON.stringify(LABELS)};
  const app = $.NSApplication.sharedApplication;
  const board = $.NSPasteboard.generalPasteboard;
  let lines = '', text = '', done = '', targetClicks = 0, saved;
  const report = (change) => {
    lines += JSON.stringify(change) + '\\n';
    $(lines).writeToFileAtomicallyEncodingError(folder + '/${STATE_FILE}', true, $.NSUTF8StringEncoding, null);
  };
  const copyOfClipboard = () => board.pasteboardItems.js.map((item) => {
    const copy = $.NSPasteboardItem.alloc.init;
    for (const type of item.types.js) {
      const data = item.dataForType(type);
      if (!data.isNil()) copy.setDataForType(data, type);
    }
    return copy;
  });
  const tick = () => {
    const request = $.NSString.stringWithContentsOfFileEncodingError(folder + '/${REQUEST_FILE}', $.NSUTF8StringEncoding, null).js;
    if (field.string.js !== text) report({ text: (text = field.string.js) });
    const isOver = request === undefined || !frame.isVisible;
    if (!isOver && (request === '' || request === done)) return;
    if (saved) {
      board.clearContents;
      board.writeObjects($(saved));
    }
    if (isOver) app.terminate(null);
    saved = request === 'save-clipboard' ? copyOfClipboard() : undefined;
    report({ done: (done = request) });
  };
  const action = (implementation) => ({ types: ['void', ['id']], implementation });
  ObjC.registerSubclass({
    name: 'SelfTestActions',
    methods: {
      'tick:': action(tick),
      'hit:': action(() => report({ targetClicks: ++targetClicks })),
      'press:': action(() => report({ isPressed: true })),
      'check:': action((box) => report({ isChecked: Number(box.state) === 1 })),
      'choose:': action(() => report({ isMenuChosen: true })),
    },
  });
  const actions = $.SelfTestActions.alloc.init;

  const bar = $.NSMenu.alloc.init;
  const addMenu = (title) => {
    const menu = $.NSMenu.alloc.initWithTitle(title);
    bar.addItemWithTitleActionKeyEquivalent(title, null, '').submenu = menu;
    return menu;
  };
  const appMenu = addMenu('');
  appMenu.addItemWithTitleActionKeyEquivalent('Copy', 'copy:', 'c');
  appMenu.addItemWithTitleActionKeyEquivalent('Paste', 'paste:', 'v');
  addMenu(labels.menu).addItemWithTitleActionKeyEquivalent(labels.menuItem, 'choose:', '').target = actions;
  app.mainMenu = bar;

  const style = $.NSWindowStyleMaskTitled | $.NSWindowStyleMaskClosable;
  const frame = $.NSWindow.alloc.initWithContentRectStyleMaskBackingDefer($.NSMakeRect(80, 200, 420, 240), style, $.NSBackingStoreBuffered, false);
  frame.title = labels.title;
  frame.releasedWhenClosed = false;
  const add = (view, y, width, height) => {
    view.frame = $.NSMakeRect(20, y, width, height);
    frame.contentView.addSubview(view);
    return view;
  };
  const field = add($.NSTextView.alloc.init, 130, 380, 90);
  field.enabledTextCheckingTypes = 0;
  add($.NSButton.buttonWithTitleTargetAction(labels.button, actions, 'press:'), 90, 120, 30);
  add($.NSButton.checkboxWithTitleTargetAction(labels.checkbox, actions, 'check:'), 55, 160, 24);
  const square = add($.NSBox.alloc.init, 20, ${TARGET_SIZE}, ${TARGET_SIZE});
  square.boxType = $.NSBoxCustom;
  square.borderWidth = 0;
  square.fillColor = $.NSColor.magentaColor;
  add($.NSButton.buttonWithTitleTargetAction('', actions, 'hit:'), 20, ${TARGET_SIZE}, ${TARGET_SIZE}).transparent = true;

  app.setActivationPolicy($.NSApplicationActivationPolicyRegular);
  frame.makeKeyAndOrderFront(null);
  frame.makeFirstResponder(field);
  app.activateIgnoringOtherApps(true);
  $.NSTimer.scheduledTimerWithTimeIntervalTargetSelectorUserInfoRepeats(${TICK_MS / 1000}, actions, 'tick:', null, true);
  app.run;
}`;

export const cocoaWindowCommand = (folder: string): string[] => [
  '/usr/bin/osascript',
  '-l',
  'JavaScript',
  '-e',
  SCRIPT,
  folder,
];
