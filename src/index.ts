// The library: all that `import 'da-mcp'` gives.
export { DaError, type ErrorCode } from './base/errors.ts';
export type { Frame } from './base/frame.ts';
export type { Point, Rect, Size } from './base/geometry.ts';
export type { Accessibility, Control, Role, State, Tree } from './desktop/accessibility.ts';
export type {
  Button,
  Clipboard,
  ConnectEngine,
  Display,
  Engine,
  Keyboard,
  Pointer,
  Programs,
  Release,
  Screen,
  WindowInfo,
  Windows,
} from './desktop/engine.ts';
export type { Key } from './desktop/input/keys.ts';
export type { PiBackend, PiLoader } from './engines/pi/backend.ts';
export type { PlaywrightPage } from './engines/playwright/page.ts';
export type { Assertions } from './library/assertions.ts';
export type { Desktop } from './library/desktop.ts';
export { piHelperEngine, playwrightEngine } from './library/engines.ts';
export { createServer, type Result, type Server, type ServerOptions } from './library/server.ts';
export { type App, startDesktop, type TestDesktop, type TestDesktopOptions } from './library/test-desktop.ts';
export type { ToolArguments, ToolData } from './library/tool-types.ts';
export type { Locator } from './scripting/api/desktop.ts';
export type { ElementLocator, ElementOptions, ElementState } from './scripting/api/element.ts';
export type { SnapshotItem, WindowLocator } from './scripting/api/window.ts';
export { TOOLS as builtInTools } from './tools/list.ts';
export { type Context, defineTool, type Effect, type Tool, type ToolResult } from './tools/tool.ts';
