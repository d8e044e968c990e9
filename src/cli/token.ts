import { DEFAULT_PORT } from '../base/settings/http.ts';
import type { Settings } from '../base/settings.ts';
import { originOf } from '../server/address.ts';
import { existingTokenFileOf, tokenFileOf } from '../server/token.ts';

/** Only the address goes to stdout, for scripts. */
export async function token(shouldRegenerate: boolean, settings: Settings): Promise<number> {
  // Without a port, `regenerate` must revoke the usual token, on whichever port its server runs.
  const file = settings.port === DEFAULT_PORT ? existingTokenFileOf(settings) : await tokenFileOf(settings);
  console.log(`${originOf(settings)}/${shouldRegenerate ? file.regenerate() : await file.obtain()}`);
  if (shouldRegenerate)
    console.error(
      'The old token has stopped working. Run `da-mcp install --http` to update the clients here, and give others the address above.',
    );
  return 0;
}
