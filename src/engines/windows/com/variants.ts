// COM's strings, arrays and VARIANTs, to and from JavaScript.
import { STRUCTS } from '../structs.ts';
import type { Handle, Win32 } from '../win32.ts';
import { Ole } from './constants.ts';

/** A bigint is an object's address, with a reference that the reader now owns. */
export type Value = number | boolean | string | number[] | bigint | undefined;

const { VARIANT, SAFEARRAY } = STRUCTS;

export function variantOf(type: number, content: number | bigint): Buffer {
  const variant = Buffer.alloc(VARIANT.size);
  variant.writeUInt16LE(type, VARIANT.vt);
  variant.writeBigInt64LE(BigInt(content), VARIANT.llVal);
  return variant;
}

function itemsOf(api: Win32, array: bigint, itemSize: number): Buffer {
  if (!array) return Buffer.alloc(0);
  const header = api.view(array, SAFEARRAY.size);
  const length = header.readUInt32LE(SAFEARRAY['rgsabound[0].cElements']) * itemSize;
  return length > 0 ? api.view(header.readBigUInt64LE(SAFEARRAY.pvData), length) : Buffer.alloc(0);
}

/** The caller clears it. */
export function integersVariant(api: Win32, integers: readonly number[]): Buffer {
  const array = BigInt(api.SafeArrayCreateVector(Ole.VT_I4, 0, integers.length));
  itemsOf(api, array, 4).set(new Uint8Array(Int32Array.from(integers).buffer));
  return variantOf(Ole.VT_ARRAY | Ole.VT_I4, array);
}

function textAt(api: Win32, string: Handle): string {
  const length = api.SysStringLen(string);
  return length > 0 ? api.view(BigInt(string), 2 * length).toString('utf16le') : '';
}

/** Reads a string and frees it. */
export function takeText(api: Win32, string: Handle): string {
  const text = textAt(api, string);
  api.SysFreeString(string);
  return text;
}

function contentOf(api: Win32, variant: Buffer): Value {
  const address = variant.readBigUInt64LE(VARIANT.llVal);
  switch (variant.readUInt16LE(VARIANT.vt)) {
    case Ole.VT_I4:
      return variant.readInt32LE(VARIANT.llVal);
    case Ole.VT_R8:
      return variant.readDoubleLE(VARIANT.llVal);
    case Ole.VT_BOOL:
      return variant.readInt16LE(VARIANT.llVal) !== 0;
    case Ole.VT_BSTR:
      return textAt(api, address);
    case Ole.VT_DISPATCH:
      return address;
    case Ole.VT_ARRAY | Ole.VT_I4:
      return [...new Int32Array(Uint8Array.from(itemsOf(api, address, 4)).buffer)];
    case Ole.VT_ARRAY | Ole.VT_R8:
      return [...new Float64Array(Uint8Array.from(itemsOf(api, address, 8)).buffer)];
    default:
      return undefined;
  }
}

/** Reads a VARIANT and frees what it holds. */
export function takeValue(api: Win32, variant: Buffer): Value {
  const value = contentOf(api, variant);
  if (typeof value !== 'bigint') api.VariantClear(variant);
  return value;
}
