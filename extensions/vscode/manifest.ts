// The extension's package.json, from the tool list and the settings.
import product from '../../package.json' with { type: 'json' };
import { readSettings, SETTINGS, type Setting } from '../../src/base/settings.ts';
import { type JsonSchema, listingOf } from '../../src/server/tool-listing.ts';
import { scope } from '../../src/tools/arguments.ts';
import { TOOLS } from '../../src/tools/list.ts';
import { listDisplays, screenshot } from '../../src/tools/screen.ts';
import type { Tool } from '../../src/tools/tool.ts';
import { COMMAND_TITLES, type CommandName, commandId, PORTS, SECTION } from './src/names.ts';

/** A setting with this scope cannot be set by a workspace. */
const USER_SCOPE = { scope: 'application' };
/** Settings Sync must not open a port on another machine. */
const MACHINE_SCOPE = { ...USER_SCOPE, ignoreSync: true };
/** These server settings have an editor setting of their own, or are chosen by the extension. */
const NOT_IN_ENVIRONMENT: readonly Setting[] = [SETTINGS.transport, SETTINGS.port, SETTINGS.disabledTools];

const toolSetting = ({ name }: Tool): string => `${SECTION}.tools.${name}`;

function chatTool(tool: Tool, details: Readonly<Record<string, string>>): object {
  const { properties = {} }: JsonSchema = listingOf(tool).inputSchema;
  return {
    name: tool.name,
    modelDescription: tool.description,
    canBeReferencedInPrompt: true,
    when: `config.${toolSetting(tool)}`,
    inputSchema: {
      type: 'object',
      properties: Object.fromEntries(Object.entries(properties).filter(([name]) => name in scope)),
    },
    ...details,
  };
}

const languageModelTools = [
  chatTool(screenshot, {
    toolReferenceName: 'screenshot',
    displayName: 'Screenshot',
    userDescription: 'Show the screen to the model',
    // A capture's name is known only to the server that took it.
    modelDescription: `See the user's screen: the primary display, or another display, a region or a window. To click in a zoomed picture, take it with the ${product.name} MCP server instead.`,
    icon: '$(device-camera)',
  }),
  chatTool(listDisplays, {
    toolReferenceName: 'screenSize',
    displayName: 'Screen Size',
    userDescription: 'Tell the model the size and place of each display',
    icon: '$(device-desktop)',
  }),
];

const variables = Object.values<Setting>(SETTINGS)
  .filter((setting) => !NOT_IN_ENVIRONMENT.includes(setting))
  .map(({ variable, meaning, expected, shownDefault }) => [
    variable,
    { type: 'string', description: `${meaning}. It must be ${expected}. Default: ${shownDefault}.` },
  ]);

const serverSettings = {
  [`${SECTION}.http.autoStart`]: {
    ...MACHINE_SCOPE,
    type: 'boolean',
    default: false,
    description: 'Start the HTTP server with the editor. Whoever has its token can operate this desktop.',
  },
  [`${SECTION}.http.port`]: {
    ...MACHINE_SCOPE,
    type: 'integer',
    ...PORTS,
    default: readSettings({}).port,
    description: 'The port that the HTTP server listens on.',
  },
  [`${SECTION}.environment`]: {
    ...MACHINE_SCOPE,
    type: 'object',
    default: {},
    properties: Object.fromEntries(variables),
    additionalProperties: false,
    markdownDescription: `Further settings of the server, such as \`${SETTINGS.readOnly.variable}\`, or \`${SETTINGS.fileRoots.variable}\`, which the file tools need.`,
  },
};

const toolSettings = TOOLS.map((tool) => [
  toolSetting(tool),
  { ...USER_SCOPE, type: 'boolean', default: true, description: tool.description },
]);

export const MANIFEST = {
  name: product.name,
  displayName: product.name,
  publisher: product.name,
  version: product.version,
  description: product.description,
  license: product.license,
  keywords: product.keywords,
  categories: ['AI', 'Chat'],
  icon: 'icon.png',
  // This is the first version of the editor in which a tool may return an image.
  engines: { vscode: `^${product.devDependencies['@types/vscode']}` },
  type: 'module',
  main: 'extension.js',
  // In a remote window, the desktop is where the window is. An editor in a browser can only run it on its host.
  extensionKind: ['ui', 'workspace'],
  capabilities: { untrustedWorkspaces: { supported: true }, virtualWorkspaces: true },
  activationEvents: ['onStartupFinished'],
  contributes: {
    mcpServerDefinitionProviders: [{ id: product.name, label: product.name }],
    languageModelTools,
    commands: Object.entries(COMMAND_TITLES).map(([name, title]) => ({
      command: commandId(name as CommandName),
      category: product.name,
      title,
    })),
    configuration: [
      { title: 'Server', properties: serverSettings },
      { title: 'Tools', properties: Object.fromEntries(toolSettings) },
    ],
  },
};
