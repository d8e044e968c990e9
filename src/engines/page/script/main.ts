// The one script that runs in pages. The build makes it the asset page-script.js; callers pass data, never code.

import type { PageScript } from '../requests.ts';
import { insert, perform, setValue } from './actions.ts';
import { click } from './clicking.ts';
import { nodeWith } from './identity.ts';
import { is, isElement } from './nodes.ts';
import { coverOf, toPhysical, viewport } from './places.ts';
import { edit, query, reach } from './selectors.ts';
import { inspect, read, readDocument, readEverywhere } from './tree.ts';

const MAX_ADDRESS_LENGTH = 2000;

export const script: PageScript = {
  view() {
    const { width, height } = toPhysical(viewport());
    const [title, url] = [document.title, location.href].map((text) => text.slice(0, MAX_ADDRESS_LENGTH));
    return { width, height, scale: devicePixelRatio, title, url };
  },
  read,
  readEverywhere,
  readDocument(id, withValues) {
    const root = id === null ? document.documentElement : nodeWith(id);
    return root ? readDocument(root, withValues) : null;
  },
  options(id) {
    const node = nodeWith(id);
    return node && isElement(node) && is(node, 'select') ? [...node.options].map(({ label }) => label) : null;
  },
  inspect(id) {
    const node = nodeWith(id);
    return node ? inspect(node) : null;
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
