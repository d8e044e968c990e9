// Keeps programs that are off limits, and the user's secrets, from the agent.
import { DaError } from '../base/errors.ts';
import type { Secrets } from '../base/secrets.ts';
import { offLimits } from '../desktop/off-limits.ts';
import type { Hook } from '../server/hook.ts';
import type { Call, Services } from '../tools/tool.ts';
import { typedFieldsHook } from './privacy/typed-fields.ts';

/** The arguments whose text goes into a program. */
const ENTERED_TEXT: Partial<Record<string, string>> = { da_type: 'text', da_element: 'value', da_clipboard: 'text' };

/** Text that was read and is entered again would otherwise put the placeholder where the secret was. */
function refusePlaceholder({ checked }: Call, secrets: Secrets): void {
  const text = checked?.args[ENTERED_TEXT[checked.tool.name] ?? ''];
  const [found] = typeof text === 'string' ? secrets.placeholdersIn(text) : [];
  if (found)
    throw new DaError(
      'INVALID_ARGUMENT',
      `[secret ${found.name}] only stands for the secret, and would be entered as those very characters`,
      `Enter the text around it, and the secret with da_type {"secret": "${found.name}"}.`,
    );
}

function secretsHook(secrets: Secrets): Hook {
  return {
    wrapEngine: async (engine) => (await import('./privacy/trees.ts')).maskingSecrets(engine, secrets),
    admit: (call) => refusePlaceholder(call, secrets),
  };
}

export function privacyHooks(services: Services): Hook[] {
  const { settings, secrets } = services;
  const apps: Hook = {
    wrapEngine: async (engine) => (await import('./privacy/guarded-engine.ts')).guardEngine(engine, settings),
    onTarget(_, { window }) {
      if (window?.isDenied) throw offLimits();
    },
  };
  return secrets.isEmpty ? [apps] : [apps, secretsHook(secrets), typedFieldsHook(services)];
}
