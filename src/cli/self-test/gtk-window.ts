// The self-test's window on Linux. GTK 3 is on nearly every desktop, and runs on X11 and on Wayland.
import koffi from 'koffi';
import { type NativeWindow, type Report, TICK_MS } from './native-window.ts';
import { LABELS, TARGET_SIZE } from './protocol.ts';

type Pointer = bigint | null;
type Call = ReturnType<ReturnType<typeof koffi.load>['func']>;

const property = (name: string, value: string | number): string => `<property name="${name}">${value}</property>`;
const widget = (type: string, id: string, ...content: string[]): string =>
  `<object class="Gtk${type}" id="${id}">${content.join('')}</object>`;
const child = (...args: Parameters<typeof widget>): string => `<child>${widget(...args)}</child>`;
const label = (text: string): string => property('label', text);
const AT_START = property('halign', 'start');
const COLUMN = property('orientation', 'vertical');

const MENU = widget('Menu', 'menu', property('visible', 1), child('MenuItem', 'item', label(LABELS.menuItem)));
const MENU_BAR = child(
  'MenuBar',
  'bar',
  child('MenuItem', 'top', label(LABELS.menu), `<child type="submenu">${MENU}</child>`),
);
const FORM = [
  child('Button', 'button', label(LABELS.button), AT_START),
  child('CheckButton', 'checkbox', label(LABELS.checkbox), AT_START),
  child(
    'EventBox',
    'target',
    property('width-request', TARGET_SIZE),
    property('height-request', TARGET_SIZE),
    AT_START,
  ),
  child('Frame', 'frame', child('TextView', 'field', property('height-request', 90))),
];
const CONTENT = child('Box', 'form', COLUMN, property('spacing', 12), property('margin', 20), ...FORM);
const WINDOW = widget(
  'Window',
  'window',
  property('title', LABELS.title),
  property('default-width', 420),
  child('Box', 'all', COLUMN, MENU_BAR, CONTENT),
);
const MAGENTA = Float64Array.of(1, 0, 1, 1);
/** Asking for these targets is part of the protocol, and gives no content. */
const PROTOCOL_TARGETS = /^(TARGETS|MULTIPLE|TIMESTAMP|SAVE_TARGETS|DELETE|INSERT_.*)$/;

/** GTK's functions, each declared where it is first called. */
function loadGtk(): (declaration: string) => Call {
  const library = koffi.load('libgtk-3.so.0');
  const declared = new Map<string, Call>();
  return (declaration) => {
    const call = declared.get(declaration) ?? library.func(declaration);
    declared.set(declaration, call);
    return call;
  };
}

/**
 * The caller cleans up after a C call, so one type serves callbacks with up to three arguments. A callback must pass no
 * string to a native function: koffi 3.5 can crash on that.
 */
const callback = (run: (first: Pointer, second: Pointer, third: number) => unknown): bigint =>
  koffi.register(
    (first: Pointer, second: Pointer, third: number) => Number(run(first, second, third) === true),
    koffi.pointer(koffi.proto('int', ['void *', 'void *', 'uint'])),
  );

/** On Linux the program that copied holds the content, so what is restored must be served until something else is copied. */
class GtkClipboard {
  isServing = false;
  readonly #gtk: ReturnType<typeof loadGtk>;
  readonly #clipboard: Pointer;

  constructor(gtk: ReturnType<typeof loadGtk>) {
    this.#gtk = gtk;
    this.#clipboard = gtk('void *gtk_clipboard_get(void *)')(gtk('void *gdk_atom_intern(str, int)')('CLIPBOARD', 0));
  }

  save(): () => void {
    const gtk = this.#gtk;
    const list = new BigUint64Array(1);
    const count = new Int32Array(1);
    gtk('int gtk_clipboard_wait_for_targets(void *, void *, void *)')(this.#clipboard, list, count);
    const atoms: Pointer[] = count[0] > 0 ? koffi.decode(list[0], 'void *', count[0]) : [];
    const contents = atoms.flatMap((atom) => {
      const name: string = gtk('str gdk_atom_name(void *)')(atom);
      if (PROTOCOL_TARGETS.test(name)) return [];
      const data: Pointer = gtk('void *gtk_clipboard_wait_for_contents(void *, void *)')(this.#clipboard, atom);
      return data ? [{ name, data }] : [];
    });
    return () => this.#serve(contents);
  }

  #serve(contents: readonly { name: string; data: Pointer }[]): void {
    const gtk = this.#gtk;
    const give = callback((_, wanted, index) => {
      const { data } = contents[index];
      gtk('void gtk_selection_data_set(void *, void *, int, void *, int)')(
        wanted,
        gtk('void *gtk_selection_data_get_data_type(void *)')(data),
        gtk('int gtk_selection_data_get_format(void *)')(data),
        gtk('void *gtk_selection_data_get_data(void *)')(data),
        gtk('int gtk_selection_data_get_length(void *)')(data),
      );
    });
    const onReplaced = callback(() => {
      this.isServing = false;
    });
    koffi.struct('GtkTargetEntry', { target: 'str', flags: 'uint', info: 'uint' });
    const targets = contents.map(({ name }, info) => ({ target: name, flags: 0, info }));
    if (targets.length === 0) gtk('void gtk_clipboard_clear(void *)')(this.#clipboard);
    else {
      const own = gtk('int gtk_clipboard_set_with_data(void *, GtkTargetEntry *, uint, void *, void *, void *)');
      this.isServing = own(this.#clipboard, targets, targets.length, give, onReplaced, null) !== 0;
    }
  }
}

export function openGtkWindow(report: Report): NativeWindow {
  const gtk = loadGtk();
  if (!gtk('int gtk_init_check(void *, void *)')(null, null)) throw new Error('GTK cannot open the display');
  const builder = gtk('void *gtk_builder_new_from_string(str, long)')(`<interface>${WINDOW}</interface>`, -1);
  const find = (id: string): Pointer => gtk('void *gtk_builder_get_object(void *, str)')(builder, id);
  const connect = gtk('ulong g_signal_connect_data(void *, str, void *, void *, void *, int)');
  const on = (id: string, signal: string, run: () => unknown): void =>
    connect(find(id), signal, callback(run), null, null, 0);

  let targetClicks = 0;
  let isOpen = true;
  on('target', 'button-release-event', () => report({ targetClicks: ++targetClicks }));
  on('button', 'clicked', () => report({ isPressed: true }));
  on('item', 'activate', () => report({ isMenuChosen: true }));
  const checkbox = find('checkbox');
  on('checkbox', 'toggled', () =>
    report({ isChecked: gtk('int gtk_toggle_button_get_active(void *)')(checkbox) !== 0 }),
  );
  on('window', 'delete-event', () => {
    isOpen = false;
    return true;
  });
  gtk('void gtk_widget_override_background_color(void *, int, void *)')(find('target'), 0, MAGENTA);
  gtk('void gtk_widget_show_all(void *)')(find('window'));
  gtk('void gtk_widget_grab_focus(void *)')(find('field'));
  const keepTicking = callback(() => true);
  const ticker = gtk('uint g_timeout_add(uint, void *, void *)')(TICK_MS, keepTicking, null);

  const clipboard = new GtkClipboard(gtk);
  const handleEvent = (): void => gtk('int gtk_main_iteration()')();
  return {
    handleEvent,
    isOpen: () => isOpen,
    text() {
      const buffer = gtk('void *gtk_text_view_get_buffer(void *)')(find('field'));
      // A GtkTextIter is opaque, and takes 80 bytes.
      const start = Buffer.alloc(128);
      const end = Buffer.alloc(128);
      gtk('void gtk_text_buffer_get_bounds(void *, void *, void *)')(buffer, start, end);
      return gtk('str gtk_text_buffer_get_text(void *, void *, void *, int)')(buffer, start, end, 1);
    },
    async saveClipboard() {
      const restore = clipboard.save();
      return async () => restore();
    },
    close() {
      gtk('void gtk_widget_hide(void *)')(find('window'));
      gtk('int g_source_remove(uint)')(ticker);
      while (clipboard.isServing) handleEvent();
    },
  };
}
