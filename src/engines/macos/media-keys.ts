// Volume and playback keys are system-defined events and not key events. Only AppKit can create those.
import type { KeyName } from '../../desktop/input/keys.ts';
import { Mac } from './constants.ts';
import type { Frameworks, Ref } from './frameworks.ts';

export const MEDIA_KEYS: Partial<Record<KeyName, number>> = {
  VolumeUp: Mac.NX_KEYTYPE_SOUND_UP,
  VolumeDown: Mac.NX_KEYTYPE_SOUND_DOWN,
  VolumeMute: Mac.NX_KEYTYPE_MUTE,
  MediaPlayPause: Mac.NX_KEYTYPE_PLAY,
  MediaNext: Mac.NX_KEYTYPE_NEXT,
  MediaPrevious: Mac.NX_KEYTYPE_PREVIOUS,
};

const OTHER_EVENT = 'otherEventWithType:location:modifierFlags:timestamp:windowNumber:context:subtype:data1:data2:';

export function createMediaEvent(api: Frameworks, key: number, isDown: boolean): Ref | null {
  const autoreleased = api.objc_autoreleasePoolPush();
  try {
    const event = api['objc_msgSend otherEvent'](
      api.objc_getClass('NSEvent'),
      api.sel_registerName(OTHER_EVENT),
      Mac.NX_SYSDEFINED,
      { x: 0, y: 0 },
      0,
      0,
      0,
      null,
      Mac.NX_SUBTYPE_AUX_CONTROL_BUTTONS,
      (key << 16) | ((isDown ? Mac.NX_KEYDOWN : Mac.NX_KEYUP) << 8),
      -1,
    );
    const inner = api.objc_msgSend(event, api.sel_registerName('CGEvent'));
    return inner && api.CFRetain(inner);
  } finally {
    api.objc_autoreleasePoolPop(autoreleased);
  }
}
