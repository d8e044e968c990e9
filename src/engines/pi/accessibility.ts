import {
  type Accessibility,
  type Control,
  MAX_CONTROLS,
  MAX_PREVIEW_LENGTH,
  MAX_VALUE_LENGTH,
} from '../../desktop/accessibility.ts';
import type { WindowInfo } from '../../desktop/engine.ts';
import type { PiAction, PiNode } from './backend.ts';
import type { Bridge, Look } from './bridge.ts';
import { type Outlined, outlineOf } from './outline.ts';

const cut = (control: Control, maxLength: number): Control => ({
  ...control,
  name: control.name.slice(0, MAX_PREVIEW_LENGTH),
  value: control.value?.slice(0, maxLength),
});

export function piAccessibility(bridge: Bridge): Accessibility {
  /** Of the window and of its program's open menus, as they are now. */
  async function outline(window: WindowInfo): Promise<(Outlined & { look: Look })[]> {
    const roots = (await bridge.roots()).filter(
      ({ id, pid, isPopup, isVisible }) => id === window.id || (isPopup && isVisible && pid === window.pid),
    );
    const outlines = roots.map(async (root) => {
      const look = await bridge.look(root, false);
      return outlineOf(look).map(({ node, control }) => ({
        node,
        look,
        control: { ...control, id: `${root.id} ${control.id}`, isInPopup: root.isPopup },
      }));
    });
    return (await Promise.all(outlines)).flat();
  }

  const find = async (window: WindowInfo, id: string): Promise<(Outlined & { look: Look }) | undefined> =>
    (await outline(window)).find(({ control }) => control.id === id);

  async function act(window: WindowInfo, id: string, can: keyof PiNode, action: PiAction): Promise<boolean> {
    const found = await find(window, id);
    if (!found?.node[can] || found.node.pictureOnly) return false;
    await found.look.act({ ref: found.node.wireRef ?? found.node.ref }, action);
    return true;
  }

  return {
    describe: async () => `the ${bridge.backend.name} backend of pi-computer-use`,
    async read(window) {
      const all = await outline(window);
      const controls = all
        .map(({ control }) => cut(control, MAX_PREVIEW_LENGTH))
        .filter(({ shown, name, role }) => shown && (name || !['group', 'label', 'icon'].includes(role)));
      const isCut =
        controls.length > MAX_CONTROLS || all.some(({ node, look }) => node.truncated || look.raw.outline.truncated);
      return { controls: controls.slice(0, MAX_CONTROLS), ...(isCut && { gap: 'cut' }) };
    },
    async inspect(window, id) {
      const found = await find(window, id);
      return found && cut(found.control, MAX_VALUE_LENGTH);
    },
    perform: async (window, id, action) => action === 'press' && act(window, id, 'canPress', { action, params: {} }),
    setValue: (window, id, text) => act(window, id, 'canSetValue', { action: 'setText', params: { text } }),
  };
}
