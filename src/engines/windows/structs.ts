// Win32 structures on 64 bits, as sizes and the offsets of the fields in use. A test checks each against the headers.
import { fromEdges, type Point, type Rect } from '../../base/geometry.ts';

export const STRUCTS = {
  POINT: { size: 8, x: 0, y: 4 },
  RECT: { size: 16, left: 0, top: 4, right: 8, bottom: 12 },
  MONITORINFOEXW: { size: 104, cbSize: 0, rcMonitor: 4, dwFlags: 36, szDevice: 40 },
  DEVMODEW: { size: 220, dmSize: 68, dmDisplayOrientation: 84 },
  BITMAPINFOHEADER: { size: 40, biSize: 0, biWidth: 4, biHeight: 8, biPlanes: 12, biBitCount: 14 },
  INPUT: {
    size: 40,
    type: 0,
    'mi.dx': 8,
    'mi.dy': 12,
    'mi.mouseData': 16,
    'mi.dwFlags': 20,
    'mi.dwExtraInfo': 32,
    'ki.wVk': 8,
    'ki.wScan': 10,
    'ki.dwFlags': 12,
    'ki.dwExtraInfo': 24,
  },
  MSG: { size: 48 },
  WNDCLASSW: { size: 72, lpfnWndProc: 8, hbrBackground: 48, lpszClassName: 64 },
  GUITHREADINFO: { size: 72, cbSize: 0, flags: 4, hwndFocus: 16 },
  LASTINPUTINFO: { size: 8, cbSize: 0, dwTime: 4 },
  INPUT_MESSAGE_SOURCE: { size: 8, originId: 4 },
  RAWINPUTDEVICE: { size: 16, usUsagePage: 0, usUsage: 2, dwFlags: 4, hwndTarget: 8 },
  RAWINPUTHEADER: { size: 24 },
  RAWINPUT: {
    size: 48,
    'header.dwType': 0,
    'header.hDevice': 8,
    'data.mouse.usButtonFlags': 28,
    'data.mouse.lLastX': 36,
    'data.mouse.lLastY': 40,
    'data.mouse.ulExtraInformation': 44,
    'data.keyboard.Flags': 26,
    'data.keyboard.VKey': 30,
    'data.keyboard.ExtraInformation': 36,
  },
  NOTIFYICONDATAW: { size: 976, cbSize: 0, hWnd: 8, uID: 16, uFlags: 20, uCallbackMessage: 24, hIcon: 32, szTip: 40 },
  VARIANT: { size: 24, vt: 0, llVal: 8 },
  SAFEARRAY: { size: 32, pvData: 16, 'rgsabound[0].cElements': 24 },
  PROCESSENTRY32W: { size: 568, dwSize: 0, th32ProcessID: 8, th32ParentProcessID: 32 },
  STARTUPINFOEXW: {
    size: 112,
    'StartupInfo.cb': 0,
    'StartupInfo.dwFlags': 60,
    'StartupInfo.hStdInput': 80,
    'StartupInfo.hStdOutput': 88,
    'StartupInfo.hStdError': 96,
    lpAttributeList: 104,
  },
  PROCESS_INFORMATION: { size: 24, hProcess: 0, hThread: 8, dwProcessId: 16 },
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION: { size: 144, 'BasicLimitInformation.LimitFlags': 16 },
  SHELLEXECUTEINFOW: {
    size: 112,
    cbSize: 0,
    fMask: 4,
    lpVerb: 16,
    lpFile: 24,
    lpParameters: 32,
    lpDirectory: 40,
    nShow: 48,
    hProcess: 104,
  },
} as const;

type StructName = keyof typeof STRUCTS;
type Field<Name extends StructName> = Exclude<keyof (typeof STRUCTS)[Name], 'size'>;

/** The memory of one structure. */
export class Struct<Name extends StructName> {
  readonly bytes: Buffer;
  readonly #offsets: Readonly<Record<Field<Name>, number>>;

  /** Values are 32 bits wide, and a bigint 64. Fields are written in order, so narrower ones can follow each other. */
  constructor(name: Name, values: Partial<Record<Field<Name>, number | bigint>> = {}) {
    this.bytes = Buffer.alloc(STRUCTS[name].size);
    this.#offsets = STRUCTS[name] as Record<Field<Name>, number>;
    for (const [field, value] of Object.entries(values) as [Field<Name>, number | bigint][]) {
      if (typeof value === 'bigint') this.bytes.writeBigInt64LE(value, this.#offsets[field]);
      else this.bytes.writeInt32LE(value | 0, this.#offsets[field]);
    }
  }

  int(field: Field<Name>): number {
    return this.bytes.readInt32LE(this.#offsets[field]);
  }

  short(field: Field<Name>): number {
    return this.bytes.readUInt16LE(this.#offsets[field]);
  }

  /** Handles of the kernel and of windows have 32 significant bits. */
  handle(field: Field<Name>): number {
    return this.int(field);
  }

  rect(field: Field<Name>): Rect {
    const edge = (name: Field<'RECT'>): number => this.bytes.readInt32LE(this.#offsets[field] + STRUCTS.RECT[name]);
    return fromEdges(edge('left'), edge('top'), edge('right'), edge('bottom'));
  }

  text(field: Field<Name>): string {
    return fromWide(this.bytes.subarray(this.#offsets[field]));
  }
}

/** A POINT is passed by value, in one register. */
export const packedPoint = ({ x, y }: Point): bigint => new Struct('POINT', { x, y }).bytes.readBigInt64LE();

export const toWide = (text: string): Buffer => Buffer.from(`${text}\0`, 'utf16le');
export const fromWide = (bytes: Buffer): string => bytes.toString('utf16le').split('\0', 1)[0];

const MAX_TEXT_LENGTH = 512;

/** Calls a function that writes a window's title or class. */
export function textOf(read: (memory: Buffer, length: number) => void): string {
  const memory = Buffer.alloc(2 * MAX_TEXT_LENGTH);
  read(memory, MAX_TEXT_LENGTH);
  return fromWide(memory);
}
