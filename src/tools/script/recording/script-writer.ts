// Turns recorded steps into a script that names its windows and elements, so that it runs again on another screen.
import type { Point, Rect } from '../../../base/geometry.ts';
import type { Role } from '../../../desktop/accessibility.ts';
import type { Data } from '../../tool.ts';
import { argumentList, Code, literal, SPREAD } from './literal.ts';
import type { DisplayScale, RecordedStep, RecordedTarget, RecordedWindow } from './recording.ts';
import { commonWords, stableTitle, WindowNames } from './window-names.ts';

/** A replay may meet a slower machine, and nobody is waiting for it to fail. */
const REPLAY_TIMEOUT_MS = 30_000;
const UNSCALED: DisplayScale = { origin: { x: 0, y: 0 }, scale: 1, scaleFactor: 1 };
/** Where in one of these the pointer acts makes a difference. */
const SURFACES: readonly Role[] = ['canvas', 'slider', 'progress', 'group', 'dialog'];
/** A press of one of these is the same as a click on it. */
const PRESSABLE: readonly Role[] = ['button', 'toggle', 'checkbox', 'radio', 'link', 'tab', 'menu', 'menu-item'];
const ELEMENT_METHODS: Partial<Record<string, string>> = {
  press: 'click',
  read: 'waitFor',
  scroll_into_view: 'scrollIntoView',
};
const SECRET = /\[secret (\w+)\]/;

/** A step that a script cannot repeat. */
class UnrepeatableError extends Error {}

const isId = (name: unknown): boolean => /^\d+$/.test(String(name));

const isNamed = (target: RecordedTarget | undefined): boolean =>
  target?.locator !== undefined && !SURFACES.includes(target.locator.kind);

class ScriptWriter {
  readonly lines: string[] = [];
  readonly #steps: readonly RecordedStep[];
  readonly #display: DisplayScale;
  readonly #names = new WindowNames((line) => this.lines.push(line));
  readonly #titles = new Map<string, string>();
  /** What the client has called each window. */
  readonly #givenNames = new Map<number, string>();
  /** The window of the latest step that had one. */
  #window: RecordedWindow | undefined;
  #comment = '';

  constructor(steps: readonly RecordedStep[], display: DisplayScale) {
    this.#steps = steps;
    this.#display = display;
  }

  add(step: RecordedStep): void {
    this.#noteWindows(step);
    this.#comment = '';
    try {
      const line = `await ${this.#expression(step)};`;
      const isSameWait = line.includes('.waitFor(') && line === this.lines.at(-1);
      if (step.isPartial) this.lines.push('// This step failed part way when it was recorded:', `// ${line}`);
      else if (!isSameWait) this.lines.push(this.#comment ? `${line} // ${this.#comment}` : line);
    } catch (error) {
      if (!(error instanceof UnrepeatableError)) throw error;
      const message = literal(`Write this step by hand: ${step.tool} ${error.message}`);
      if (!step.isPartial) this.lines.push(`throw new Error(${message});`);
    }
  }

  #noteWindows({ args, targets, result }: RecordedStep): void {
    const id = targets[0]?.window?.id;
    if (id !== undefined && typeof args.window === 'string' && !isId(args.window))
      this.#givenNames.set(id, args.window);
    for (const { window } of targets) {
      if (window) this.#titles.set(String(window.id), stableTitle(window));
      this.#window = window ?? this.#window;
    }
    if (typeof result?.title === 'string' && result.hwnd !== undefined)
      this.#titles.set(String(result.hwnd), stableTitle({ title: result.title, app: String(result.app) }));
  }

  #expression(step: RecordedStep): string {
    const { tool, args, targets } = step;
    const [target] = targets;
    const method = (owner: string, name: string, ...values: unknown[]): string =>
      `${owner}.${name}(${argumentList(values)})`;
    switch (tool) {
      case 'da_element':
        return this.#elementAction(step);
      case 'da_type':
        return this.#typing(step);
      case 'da_key': {
        const key = [...((args.modifiers as string[] | undefined) ?? []), args.key].join('+');
        return method(this.#owner(step), 'key', key, { count: args.count, holdMs: args.holdMs });
      }
      case 'da_menu':
        if (this.#titleOf(step) === undefined) break;
        return method(this.#owner(step), 'menu', ...(args.path as string[]));
      case 'da_click':
      case 'da_double_click':
      case 'da_click_text': {
        if (!isNamed(target)) break;
        const { button, modifiers, count = tool === 'da_double_click' ? 2 : 1 } = args;
        const options = {
          button: button === 'left' ? undefined : button,
          count: count === 1 ? undefined : count,
          modifiers,
        };
        const needsPointer = literal(options) === '{}' && !PRESSABLE.includes(target.locator?.kind ?? 'label');
        return method(this.#element(step, target), 'click', needsPointer ? { button: 'left' } : options);
      }
      case 'da_move_mouse':
        if (!isNamed(target)) break;
        return method(this.#element(step, target), 'hover');
      case 'da_launch':
        // The program must outlive a replay, which may end right after its last key.
        return method('desktop', 'launch', args.argv, { cwd: args.cwd, env: args.env, timeoutMs: args.timeoutMs });
      case 'da_window_focus':
        return method(this.#owner(step), 'focus');
      case 'da_window_manage':
        if (args.action !== 'close') break;
        return method(this.#owner(step), 'close');
      case 'da_wait_for_window': {
        if (args.match === 'regex') break;
        const timeoutMs = Number(args.timeoutMs) > REPLAY_TIMEOUT_MS ? args.timeoutMs : undefined;
        return method(this.#owner(step), 'waitFor', { gone: args.gone || undefined, timeoutMs });
      }
    }
    return method('desktop', 'call', tool, this.#portableArguments(step));
  }

  #elementAction(step: RecordedStep): string {
    const { action, name } = step.args;
    // Some models send an empty value with every action.
    const value = action === 'set' ? step.args.value : step.args.value || undefined;
    const [target] = step.targets;
    if (target?.locator || name !== undefined) {
      const element = this.#element(step, target);
      if (step.isGone) return `${element}.waitFor({ gone: true })`;
      if (action === 'toggle') return `${element}.toggle(${value === undefined ? '' : String(value).toLowerCase()})`;
      if (value !== undefined) return `${element}.set(${literal(this.#plainText(value))})`;
      return `${element}.${ELEMENT_METHODS[String(action)] ?? action}()`;
    }
    if (action === 'scroll_into_view') throw new UnrepeatableError('scrolled to an element that has no name');
    const click = `desktop.call('da_click', ${literal(this.#spot(target))})`;
    if (value === undefined || action === 'toggle') return click;
    // Only for a text field is it known which keys replace its value.
    if (step.result?.kind !== 'input') throw new UnrepeatableError(`set an element that has no name to ${value}`);
    this.lines.push(`await desktop.call('da_click', ${literal({ ...this.#spot(target), count: 3 })});`);
    return `${this.#owner(step)}.type(${literal(this.#plainText(value))})`;
  }

  #typing(step: RecordedStep): string {
    const { ref, name, secret, text, perCharDelayMs } = step.args;
    const [target] = step.targets;
    const [placeholder, masked] = SECRET.exec(String(text)) ?? [];
    const typed = secret !== undefined || placeholder === text ? { secret: secret ?? masked } : this.#plainText(text);
    const hasField = ref !== undefined || name !== undefined;
    if (hasField && (target?.locator || name !== undefined)) {
      if (!perCharDelayMs) return `${this.#element(step, target)}.type(${literal(typed)})`;
      this.lines.push(`await ${this.#element(step, target)}.focus();`);
    } else if (hasField) {
      this.lines.push(`await desktop.call('da_click', ${literal(this.#spot(target))});`);
    }
    if (!perCharDelayMs) return `${this.#owner(step)}.type(${literal(typed)})`;
    const content = typeof typed === 'string' ? { text: typed } : typed;
    return `desktop.call('da_type', ${literal({ ...content, window: this.#titleOf(step), perCharDelayMs })})`;
  }

  /** A trace masks a secret that was sent as text, and the mask must not be typed in its place. */
  #plainText(text: unknown): string {
    const [placeholder] = SECRET.exec(String(text)) ?? [];
    if (placeholder) throw new UnrepeatableError(`entered a text that holds ${placeholder}`);
    return String(text);
  }

  /** The arguments of any other tool, with names and offsets in place of refs, ids and coordinates. */
  #portableArguments(step: RecordedStep): Data {
    const { tool, targets } = step;
    const { x, y, ref, image, x1, y1, ref1, x2, y2, ref2, points, region, window, ...rest } = step.args;
    const isWait = tool.startsWith('da_wait_for_') || (tool === 'da_verify_pixels' && rest.timeoutMs !== undefined);
    const common = {
      ...rest,
      window: window === undefined ? undefined : this.#titleOf(step),
      // Text is looked for on the whole screen, unless its region tells twins apart or holds the only one that must go.
      region: region && (tool !== 'da_wait_for_text' || rest.gone) ? this.#region(region as Rect) : undefined,
      ...(tool === 'da_click_text' && { timeoutMs: REPLAY_TIMEOUT_MS }),
      ...(isWait && { timeoutMs: Math.max(REPLAY_TIMEOUT_MS, Number(rest.timeoutMs ?? 0)) }),
    };
    if (tool === 'da_window_manage') return { ...common, x, y };
    if (tool === 'da_draw_path') return { points: this.#path(targets[0]), ...common };
    if (tool === 'da_drag') return { ...this.#end(step, 1), ...this.#end(step, 2), ...common };
    if ((x ?? ref) === undefined) return common;
    if (!isNamed(targets[0])) return { ...this.#spot(targets[0]), ...common };
    return { ref: this.#ref(step, targets[0]), ...common };
  }

  #end(step: RecordedStep, end: 1 | 2): Data {
    const target = step.targets[end - 1];
    // A drag between points selects or draws, so only an end that was given by its ref is named.
    if (step.args[`ref${end}`] !== undefined && isNamed(target)) return { [`ref${end}`]: this.#ref(step, target) };
    const variable = `point${this.lines.length}`;
    const spot = this.#spot(target);
    this.lines.push(`const ${variable} = ${literal(spot[SPREAD] ?? spot)};`);
    return { [`x${end}`]: new Code(`${variable}.x`), [`y${end}`]: new Code(`${variable}.y`) };
  }

  #ref(step: RecordedStep, target: RecordedTarget): Code {
    return new Code(`(await ${this.#element(step, target)}.read()).ref`);
  }

  #spot(target: RecordedTarget | undefined): Data {
    if (!target?.point) throw new UnrepeatableError('acted on an element that has no name and no place');
    const { point, window } = target;
    if (!window?.area) return { ...this.#onScreen(point) };
    this.#comment = 'Nothing here has a name, so this is an offset in the window.';
    const offset = this.#offset(point, window.area).join(', ');
    return { [SPREAD]: new Code(`(await ${this.#variableOf(window)}.point(${offset}))`) };
  }

  #path(target: RecordedTarget | undefined): unknown {
    if (!target?.path) throw new UnrepeatableError('drew along points that were not kept');
    const { path, window } = target;
    const area = window?.area;
    if (!area) return path.map((point) => Object.values(this.#onScreen(point)));
    this.#comment = 'These are offsets in the window.';
    const offsets = argumentList(path.map((point) => this.#offset(point, area)));
    return new Code(`await ${this.#variableOf(window)}.points(${offsets})`);
  }

  #region(region: Rect): unknown {
    const window = this.#window;
    if (!window?.area) return region;
    const { origin, scale, scaleFactor } = this.#display;
    const corner = this.#offset({ x: origin.x + region.x * scale, y: origin.y + region.y * scale }, window.area);
    const size = [region.width, region.height].map((side) => Math.round((side * scale) / scaleFactor));
    // The step before may have changed the title, and a look does not say to what.
    const titles = this.#steps.flatMap(({ targets }) =>
      targets.flatMap((one) => (one.window?.id === window.id ? stableTitle(one.window) : [])),
    );
    const variable = this.#names.variableOf(commonWords(titles) || this.#nameOf(window));
    return new Code(`await ${variable}.region(${[...corner, ...size].join(', ')})`);
  }

  #offset({ x, y }: Point, area: Rect): number[] {
    return [x - area.x, y - area.y].map((pixels) => Math.round(pixels / this.#display.scaleFactor));
  }

  #onScreen({ x, y }: Point): Point {
    const { origin, scale } = this.#display;
    this.#comment = 'No window was here, so this holds only on a screen of the same size.';
    return { x: Math.round((x - origin.x) / scale), y: Math.round((y - origin.y) / scale) };
  }

  /** A name that the client gave is known to find the element, so it is preferred to the one that was worked out. */
  #element(step: RecordedStep, target: RecordedTarget | undefined): string {
    const { name, kind, near, index, exact }: Data = step.args.name === undefined ? { ...target?.locator } : step.args;
    const owner = target?.window ? this.#variableOf(target.window) : this.#owner(step);
    return `${owner}.get(${argumentList([name, { kind, near, index, exact }])})`;
  }

  #nameOf(window: RecordedWindow): string {
    const given = this.#givenNames.get(window.id);
    return given !== undefined && window.title.includes(given) ? given : stableTitle(window);
  }

  #variableOf(window: RecordedWindow): string {
    return this.#names.variableOf(this.#nameOf(window));
  }

  #owner(step: RecordedStep): string {
    const title = this.#titleOf(step);
    if (title !== undefined) return this.#names.variableOf(title);
    if (step.tool.includes('window')) throw new UnrepeatableError('named a window whose title was not kept');
    return 'desktop';
  }

  #titleOf({ tool, args, targets: [target], result }: RecordedStep): string | undefined {
    const given = args.window ?? args.title ?? args.hwnd ?? result?.hwnd;
    // What was waited for as a part of a title may be no whole word of it, as a window's name must be.
    const found = tool === 'da_wait_for_window' || tool === 'da_window_focus' ? result?.hwnd : undefined;
    if (args.window !== undefined && !isId(given)) return String(args.window);
    if (target?.window) return this.#nameOf(target.window);
    return this.#titles.get(String(found ?? given)) ?? (given === undefined || isId(given) ? undefined : String(given));
  }
}

export function writeScript(steps: readonly RecordedStep[], display: DisplayScale = UNSCALED): string {
  if (steps.length === 0) return '// No action has been done yet.\n';
  const writer = new ScriptWriter(steps, display);
  for (const step of steps) writer.add(step);
  const opening = ['// Run this with `da-mcp run FILE`.', `desktop.setDefaultTimeout(${REPLAY_TIMEOUT_MS});`, ''];
  return `${[...opening, ...writer.lines].join('\n')}\n`;
}
