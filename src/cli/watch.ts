import { NAME } from '../base/product.ts';
import { waitUntil } from '../desktop/waiting.ts';
import { watchableDesktops } from '../live-view/addresses.ts';

/** A server that was started just before this command gets a moment to listen. */
const START_TIMEOUT_MS = 3000;

/** Only the addresses go to stdout, one a line, for scripts. */
export async function watch(isViewOnly: boolean): Promise<number> {
  const desktops = await waitUntil({ timeoutMs: START_TIMEOUT_MS, signal: new AbortController().signal }, async () => {
    const found = watchableDesktops();
    return found.length > 0 ? found : undefined;
  });
  if (!desktops) {
    console.error(
      `This user has no private desktop running. Start a server with --headless, as in \`${NAME} --headless --http\`.`,
    );
    return 1;
  }
  for (const { name, view, control } of desktops) {
    console.error(`${name}:`);
    console.log(isViewOnly ? view : control);
  }
  if (!isViewOnly)
    console.error('Whoever has such an address can take that desktop over. To share a view, add --view-only.');
  return 0;
}
