// The one script that runs in pages. The build makes it the asset page-script.js; callers pass data, never code.
import { MAX_VALUE_LENGTH } from '../../../desktop/accessibility.ts';
import type { PageScript } from '../requests.ts';
import { insert, perform, setValue } from './actions.ts';
import { click } from './clicking.ts';
import { nodeWith } from './identity.ts';
import { isElement } from './nodes.ts';
import { coverOf, toPhysical, viewport } from './places.ts';
import { edit, query, reach } from './selectors.ts';
import { controlOf, read } from './tree.ts';

const LONGEST_ADDRESS = 2000;

export const script: PageScript = {
  view() {
    const { width, height } = toPhysical(viewport());
    const [title, url] = [document.title, location.href].map((text) => text.slice(0, LONGEST_ADDRESS));
    return { width, height, scale: devicePixelRatio, title, url };
  },
  read,
  inspect(id) {
    const node = nodeWith(id);
    return node ? controlOf(node, MAX_VALUE_LENGTH) : null;
  },
  isCovered(id, { x, y }) {
    const node = nodeWith(id);
    return node !== undefined && coverOf(node, { x: x / devicePixelRatio, y: y / devicePixelRatio }) !== undefined;
  },
  perform(id, action) {
    const node = nodeWith(id);
    return node !== undefined && perform(node, action);
  },
  setValue(id, value) {
    const node = nodeWith(id);
    return node !== undefined && isElement(node) && setValue(node, value);
  },
  insert,
  click,
  query,
  reach,
  edit,
};
