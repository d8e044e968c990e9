// The interfaces in use, up to the version in use. Requests and events stand in the order of their opcodes.

const DATA_CONTROL_MANAGER = {
  version: 1,
  requests: { create_data_source: 'o', get_data_device: 'oo' },
  events: {},
} as const;

export const PROTOCOLS = {
  wl_display: { version: 1, requests: { sync: 'o', get_registry: 'o' }, events: { error: 'ous', delete_id: 'u' } },
  wl_registry: { version: 1, requests: { bind: 'usuo' }, events: { global: 'usu', global_remove: 'u' } },
  wl_callback: { version: 1, requests: {}, events: { done: 'u' } },
  wl_shm: { version: 1, requests: { create_pool: 'ohi' }, events: { format: 'u' } },
  wl_shm_pool: { version: 1, requests: { create_buffer: 'oiiiiu', destroy: '' }, events: {} },
  wl_buffer: { version: 1, requests: { destroy: '' }, events: { release: '' } },
  wl_seat: { version: 1, requests: { get_pointer: 'o', get_keyboard: 'o' }, events: { capabilities: 'u' } },
  // Its other events go only to a program with a window.
  wl_keyboard: { version: 1, requests: {}, events: { keymap: 'uhu' } },
  wl_output: { version: 2, requests: {}, events: { geometry: 'iiiiissi', mode: 'uiii', done: '', scale: 'i' } },
  zxdg_output_manager_v1: { version: 2, requests: { destroy: '', get_xdg_output: 'oo' }, events: {} },
  zxdg_output_v1: {
    version: 2,
    requests: { destroy: '' },
    events: { logical_position: 'ii', logical_size: 'ii', done: '', name: 's', description: 's' },
  },
  zwlr_screencopy_manager_v1: { version: 1, requests: { capture_output: 'oio' }, events: {} },
  zwlr_screencopy_frame_v1: {
    version: 1,
    requests: { copy: 'o', destroy: '' },
    events: { buffer: 'uuuu', flags: 'u', ready: 'uuu', failed: '' },
  },
  zwlr_virtual_pointer_manager_v1: { version: 1, requests: { create_virtual_pointer: 'oo' }, events: {} },
  zwlr_virtual_pointer_v1: {
    version: 1,
    requests: {
      motion: 'uff',
      motion_absolute: 'uuuuu',
      button: 'uuu',
      axis: 'uuf',
      frame: '',
      axis_source: 'u',
      axis_stop: 'uu',
      axis_discrete: 'uufi',
    },
    events: {},
  },
  zwp_virtual_keyboard_manager_v1: { version: 1, requests: { create_virtual_keyboard: 'oo' }, events: {} },
  zwp_virtual_keyboard_v1: { version: 1, requests: { keymap: 'uhu', key: 'uuu', modifiers: 'uuuu' }, events: {} },
  zwlr_foreign_toplevel_manager_v1: { version: 1, requests: {}, events: { toplevel: 'o', finished: '' } },
  zwlr_foreign_toplevel_handle_v1: {
    version: 1,
    requests: {
      set_maximized: '',
      unset_maximized: '',
      set_minimized: '',
      unset_minimized: '',
      activate: 'o',
      close: '',
      set_rectangle: 'oiiii',
      destroy: '',
    },
    events: { title: 's', app_id: 's', output_enter: 'o', output_leave: 'o', state: 'a', done: '', closed: '' },
  },
  // It is never bound. That it is offered shows that the compositor is KWin.
  org_kde_plasma_shell: { version: 1, requests: {}, events: {} },
  // The standard protocol and wlroots' older one are the same on the wire.
  ext_data_control_manager_v1: DATA_CONTROL_MANAGER,
  zwlr_data_control_manager_v1: DATA_CONTROL_MANAGER,
  data_control_device: {
    version: 1,
    requests: { set_selection: 'o' },
    events: { data_offer: 'o', selection: 'o', finished: '', primary_selection: 'o' },
  },
  data_control_source: { version: 1, requests: { offer: 's', destroy: '' }, events: { send: 'sh', cancelled: '' } },
  data_control_offer: { version: 1, requests: { receive: 'sh', destroy: '' }, events: { offer: 's' } },
} as const;

export type Interface = keyof typeof PROTOCOLS;
