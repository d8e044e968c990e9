// Every fixed time of resolving and confirming. Most are limits: a wait ends as soon as its condition holds.

export const TIMES = {
  /** How long an action by name waits for its target, unless the call gives `timeoutMs`. */
  target: 3000,
  /** A doubtful match, such as a word inside a sentence, is taken only if no better one appears within this time. */
  betterMatch: 700,
  /** This soon after an action, a missing name may be in a dialog that is opening, so no other tab is selected for it. */
  otherTab: 250,
  /** How long a control may take to show the outcome of an action. */
  outcome: 1500,
  /** A web page's script can undo a change just after the browser has made it, so its controls are read twice. */
  pageRevert: 50,
  /** A program that has taken its input shows the result within this time, which is three frames. */
  repaint: 50,
  /** How long the screen may take to react to a press. */
  reaction: 500,
  /** How long the screen may take to react to the wheel, before its content counts as being at the end. */
  scrollReaction: 300,
  /** Chromium reports new names and places up to this long after it has drawn them. */
  treeLag: 800,
  /** A look that took longer than this may be out of date, so its target is found again before a click. */
  freshLook: 120,
  /** A target that was checked longer ago than this is checked again before a click. */
  freshCheck: 10,
  /** A target that has moved must then stay in its place for this long. */
  targetRest: 100,
  /** A text that goes while it is watched must stay away for this long. */
  redraw: 100,
  /** How long a target may go on moving before a click on it is refused. */
  movingTarget: 1500,
  /** A program that takes longer than this to answer was busy, and may be about to show something else. */
  promptAnswer: 40,
  /** A step that comes this soon after the windows were listed follows a quick one, in a window that is quick to read. */
  nextStep: 25,
  /** How long a program may stay busy before it counts as not responding. */
  busyProgram: 5000,
  /** How long a window may take to get the focus, or to be minimised, maximised or closed. */
  windowChange: 2000,
  /** A window that has not reached a new place or the focus by now is held back by its own rules. */
  windowArrival: 400,
  /** How long a launched program may take to show a window. */
  launch: 15_000,
  /** A launcher ends once it has told another process to open the window, which may take this much longer. */
  handover: 4000,
} as const;

/** When the screen counts as having come to rest. */
export interface SettleTimes {
  /** How long a first change may take. */
  readonly reactionMs: number;
  /** The pause after a change that ends the wait. */
  readonly quietMs: number;
  readonly timeoutMs: number;
  /** From then on, a small animation no longer keeps the wait going. */
  readonly animationMs?: number;
}

export const SETTLE = {
  /** For `observe`. */
  afterAction: { reactionMs: 500, quietMs: 200, timeoutMs: 3000, animationMs: 900 },
  afterLaunch: { reactionMs: 500, quietMs: 500, timeoutMs: 3000, animationMs: 1500 },
  /** Before a step that names no target. Its input would go into whatever is there, so this errs on the slow side. */
  beforeBlindStep: { reactionMs: 120, quietMs: 200, timeoutMs: 1500, animationMs: 500 },
  /** Before a step that searches for a name, and so goes on waiting by itself. */
  beforeSearch: { reactionMs: 50, quietMs: 50, timeoutMs: 400, animationMs: 150 },
  afterScroll: { reactionMs: 300, quietMs: 40, timeoutMs: 600 },
} as const satisfies Record<string, SettleTimes>;

/** How a video or a spinner is told from a program's reaction. */
export const MOTION = {
  /** How long the screen is watched before an action: a little more than one frame of a video. */
  glanceMs: 45,
  /** What changes again within this time is moving. */
  confirmMs: 120,
  /** This soon after input, what moves may be the reaction to it. */
  afterInputMs: 500,
  /** What has kept a wait going for this long does not hold up the next one. */
  lastingMs: 1400,
} as const;
