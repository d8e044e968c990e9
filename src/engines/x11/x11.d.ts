// The parts of the untyped `x11` package that the engine uses.
declare module 'x11' {
  import type { EventEmitter } from 'node:events';
  import type { Socket } from 'node:net';

  /** Returning true tells the package that an error has been handled. */
  export type Callback<T> = (error: Error | null | undefined, reply: T) => boolean;

  export interface XEvent {
    name?: string;
    type: number;
    wid?: number;
    damage?: number;
    data?: number[];
    width?: number;
    keycode?: number;
    detail?: number;
    rawValuators?: Record<number, number>;
    atom?: number;
    state?: number;
    time?: number;
    requestor?: number;
    selection?: number;
    target?: number;
    property?: number;
    area?: { x: number; y: number; w: number; h: number };
  }

  export interface Visual {
    class: number;
    red_mask: number;
    green_mask: number;
    blue_mask: number;
  }

  export interface XScreen {
    root: number;
    root_depth: number;
    root_visual: number;
    depths: Record<number, Record<number, Visual>>;
  }

  export interface XDisplay {
    client: Client;
    screen: XScreen[];
    resource_mask: number;
    min_keycode: number;
    max_keycode: number;
    format: Record<number, { bits_per_pixel: number; scanline_pad: number }>;
  }

  export interface Property {
    type: number;
    data: Buffer;
  }

  export interface Geometry {
    xPos: number;
    yPos: number;
    width: number;
    height: number;
    borderWidth: number;
  }

  export interface Attributes {
    klass: number;
    mapState: number;
    overrideRedirect: number;
  }

  export interface XkbState {
    baseMods: number;
    latchedMods: number;
    lockedMods: number;
    group: number;
  }

  export interface Extensions {
    xtest: { FakeInput(type: number, detail: number, delay: number, root: number, x: number, y: number): void };
    xkb: {
      majorOpcode: number;
      GetState(device: number, callback: Callback<XkbState>): void;
      LatchLockState(
        device: number,
        affectLocks: number,
        locks: number,
        lockGroup: boolean,
        group: number,
        affectLatches: number,
        latches: number,
        latchGroup: boolean,
        groupLatch: number,
      ): void;
    };
    shm: {
      AttachFd(segment: number, fd: number, readOnly: boolean, callback: Callback<void>): void;
      Detach(segment: number): void;
      GetImage(
        drawable: number,
        x: number,
        y: number,
        width: number,
        height: number,
        planes: number,
        format: number,
        segment: number,
        offset: number,
        callback: Callback<{ size: number }>,
      ): void;
    };
    damage: {
      Create(damage: number, drawable: number, level: number): void;
      Destroy(damage: number): void;
      Subtract(damage: number, repair: number, parts: number): void;
    };
    randr: {
      majorOpcode: number;
      QueryVersion(major: number, minor: number, callback: Callback<number[]>): void;
      GetOutputInfo(output: number, time: number, callback: Callback<{ crtc: number }>): void;
      GetCrtcInfo(crtc: number, time: number, callback: Callback<{ rotation: number }>): void;
    };
    shape: { GetRectangles(window: number, kind: number, callback: Callback<{ rectangles: number[][] }>): void };
    xinput: {
      /** Null if the server lacks version 2. */
      xi2: object | null;
      XIQueryDevice(device: number, callback: Callback<{ deviceId: number; use: number; name: string }[]>): void;
      XISelectEvents(window: number, masks: { deviceId: number; mask: readonly string[] }[]): void;
    };
    sync: {
      ListSystemCounters(callback: Callback<{ counter: number; name: string }[]>): void;
      QueryCounter(counter: number, callback: Callback<number>): void;
    };
    record: {
      CreateContext(
        context: number,
        header: number,
        clients: number[],
        ranges: Record<'deliveredEvents' | 'coreRequests', { first: number; last: number }>[],
      ): void;
      EnableContext(
        context: number,
        onData: (reply: { category: number; xidBase: number; data: Buffer }) => void,
        onEnd: Callback<unknown>,
      ): void;
    };
    res: { QueryClientIds(specs: { client: number; mask: number }[], callback: Callback<{ value: number[] }[]>): void };
  }

  export interface Client extends EventEmitter {
    stream?: Socket;
    screenNum: number | string;
    atoms: Record<string, number>;
    atom_names: Record<number, string>;
    seq_num: number;
    replies: Record<number, [(body: Buffer, status: number) => Buffer, Callback<Buffer>]>;
    pack_stream: { put(packet: Buffer): void; submit(expectsReply: boolean): void; flush(): void };
    require<Name extends keyof Extensions>(name: Name, callback: Callback<Extensions[Name]>): void;
    AllocID(): number;
    ReleaseID(id: number): void;
    InternAtom(onlyIfExists: boolean, name: string, callback: Callback<number>): void;
    GetAtomName(atom: number, callback: Callback<string>): void;
    QueryExtension(name: string, callback: Callback<{ present: number }>): void;
    GetProperty(
      remove: 0 | 1,
      window: number,
      name: number,
      type: number,
      offset: number,
      words: number,
      callback: Callback<Property>,
    ): void;
    GetGeometry(window: number, callback: Callback<Geometry>): void;
    GetWindowAttributes(window: number, callback: Callback<Attributes>): void;
    ChangeWindowAttributes(window: number, values: { eventMask: number }): void;
    QueryTree(window: number, callback: Callback<{ parent: number; children: number[] }>): void;
    TranslateCoordinates(
      from: number,
      to: number,
      x: number,
      y: number,
      callback: Callback<{ destX: number; destY: number; child: number }>,
    ): void;
    QueryPointer(window: number, callback: Callback<{ child: number; rootX: number; rootY: number }>): void;
    GetPointerMapping(callback: Callback<number[]>): void;
    GetInputFocus(callback: Callback<{ focus: number }>): void;
    SetInputFocus(window: number, revertTo: number): void;
    CreateWindow(window: number, parent: number, x: number, y: number, width: number, height: number): void;
    ResizeWindow(window: number, width: number, height: number): void;
    MoveResizeWindow(window: number, x: number, y: number, width: number, height: number): void;
    ChangeProperty(
      mode: number,
      window: number,
      name: number,
      type: number,
      bits: 8 | 32,
      data: Buffer | number[],
    ): void;
    SetSelectionOwner(owner: number, selection: number): void;
    ConvertSelection(requestor: number, selection: number, target: number, property: number): void;
    SendEvent(destination: number, propagate: 0, eventMask: number, event: XEvent): void;
    DestroyWindow(window: number): void;
    MapWindow(window: number): void;
    RaiseWindow(window: number): void;
    QueryKeymap(callback: Callback<Buffer>): void;
    GetModifierMapping(callback: Callback<number[][]>): void;
    ChangeKeyboardMapping(firstKeycode: number, keysymsPerKeycode: number, keysyms: number[]): void;
    GetImage(
      format: number,
      drawable: number,
      x: number,
      y: number,
      width: number,
      height: number,
      planes: number,
      callback: Callback<{ data: Buffer }>,
    ): void;
    SendClientMessage(
      destination: number,
      window: number,
      type: number,
      format: 32,
      data: number[],
      eventMask?: number,
    ): void;
  }

  const x11: {
    createClient(
      options: {
        display: string;
        auth: { name: string; data: string };
        bufferRequests: { flushOnReply: boolean };
        stream?: Socket;
      },
      callback: (error: Error | undefined, display: XDisplay) => void,
    ): Client;
    parseDisplay(display: string): { host: string; displayNum: string };
    eventMask: Record<'PropertyChange' | 'SubstructureNotify' | 'StructureNotify' | 'FocusChange', number>;
    keySyms: Record<string, { code: number; description: string | null }>;
  };
  export default x11;
}
