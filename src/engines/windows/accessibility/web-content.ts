// Chrome, Edge, Electron and WebView2 build a page's tree only once a screen reader seems to ask, and then a moment later.
import { Ole } from '../com/constants.ts';
import type { ComScope } from '../com/scope.ts';
import { variantOf } from '../com/variants.ts';
import { sendMessage } from '../messages.ts';
import { classOf } from '../surfaces.ts';
import type { Win32 } from '../win32.ts';
import { Acc } from './constants.ts';
import { clientOf } from './msaa.ts';

const PAGE_HOST_CLASS = 'Chrome_RenderWidgetHostHWND';
/** Chromium raises an event for this object, and takes whoever asks for it for a screen reader. */
const SCREEN_READER_PROBE = 1;

export const isChromiumWindow = (api: Win32, window: number): boolean =>
  window !== 0 && classOf(api, window).startsWith('Chrome_');

/** The child windows that stand for the web pages which a window shows. */
export const pageHostsOf = (api: Win32, window: number): number[] =>
  api
    .collect((callback) => api.EnumChildWindows(window, callback, 0))
    .map(Number)
    .filter((child) => api.IsWindowVisible(child) && classOf(api, child) === PAGE_HOST_CLASS);

/** Does what a screen reader does: it answers the probe, and asks for a name. */
export async function requestPageTree(com: ComScope, host: number): Promise<void> {
  await com.wait(() => sendMessage(com.api, host, Acc.WM_GETOBJECT, 0, SCREEN_READER_PROBE));
  const client = await clientOf(com, host);
  if (client) await com.text((out) => com.call(client, 'get_accName', variantOf(Ole.VT_I4, Acc.CHILDID_SELF), out));
}
