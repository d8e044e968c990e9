import { NAME } from '../base/product.ts';
import { watchableDesktops } from '../live-view/addresses.ts';

/** Only the addresses go to stdout, one a line, for scripts. */
export function watch(isViewOnly: boolean): number {
  const desktops = watchableDesktops();
  if (desktops.length === 0) {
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
