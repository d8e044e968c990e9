import type { Point } from '../../base/geometry.ts';
import { guarded } from '../../base/guarded.ts';
import type { Button, Pointer, Release } from '../../desktop/engine.ts';
import { offLimits } from '../../desktop/off-limits.ts';
import type { Survey } from './survey.ts';
import type { WindowGuard } from './window-guard.ts';

/** A drag may make thousands of moves, which go to the window that took the press. They share a survey for this long. */
const DRAG_SURVEY_MS = 50;

interface CheckedMove {
  readonly to: Point;
  readonly survey: Survey;
}

/** A pointer that gives no input to what is off limits. `checkPaste` throws to refuse a paste. */
export function guardPointer(pointer: Pointer, guard: WindowGuard, checkPaste: () => Promise<void>): Pointer {
  /** A press that is asked for during a move shares its check, and fails with it. */
  let moveUnderWay: Promise<CheckedMove> | undefined;
  /** Where each held button went down, if that is known. */
  const held = new Map<Button, Point | undefined>();
  /** A drag passes over a denied window without entering it, so the pointer is not where the drag has got to. */
  let isWaitingOutside = false;
  let lastSurvey: { readonly survey: Promise<Survey>; readonly time: number } | undefined;

  function surveyForMove(): Promise<Survey> {
    const time = performance.now();
    if (!lastSurvey || held.size === 0 || time - lastSurvey.time > DRAG_SURVEY_MS)
      lastSurvey = { survey: guard.survey(), time };
    return lastSurvey.survey;
  }

  async function move(to: Point): Promise<void> {
    let moved: Promise<void> | undefined;
    const checked = surveyForMove().then((survey) => {
      const isDenied = survey.isDeniedAt(to, { toPress: held.size > 0 });
      if (isDenied && held.size === 0) throw offLimits('what lies at that point');
      isWaitingOutside = isDenied;
      if (!isDenied) moved = pointer.move(to);
      return { to, survey };
    });
    moveUnderWay = checked;
    try {
      await checked;
      await moved;
    } finally {
      if (moveUnderWay === checked) moveUnderWay = undefined;
    }
  }

  /** Checks the point at which the input will land, and returns it. If nothing is off limits, it skips that. */
  async function checkHere(): Promise<Point | undefined> {
    const { survey, to } = (await moveUnderWay) ?? { survey: await guard.survey(), to: undefined };
    if (survey.isClear) return to;
    const point = to ?? (await pointer.position());
    survey.checkPress(point);
    return point;
  }

  async function checkPress(button: Button): Promise<Point | undefined> {
    // On Linux the middle button pastes, and password managers copy to that selection too.
    const [point] = await Promise.all([
      checkHere(),
      button === 'middle' && process.platform === 'linux' && checkPaste(),
    ]);
    return point;
  }

  async function press(button: Button): Promise<Release> {
    const start = await checkPress(button);
    if (held.size === 0) isWaitingOutside = false;
    const release = await pointer.press(button);
    held.set(button, start);
    return async () => {
      const isRefused = held.delete(button) && isWaitingOutside;
      try {
        // Letting go at the edge would drop the thing on whatever is there.
        if (isRefused && start) await pointer.move(start);
      } finally {
        await release();
      }
      if (isRefused) throw offLimits('the end of the drag', { hasActed: true });
    };
  }

  return guarded(
    pointer,
    { click: checkPress, scroll: checkHere },
    {
      move,
      press,
      async checkPath(points) {
        // One point is checked by the move to it, except in a drag.
        if (points.length < 2 && held.size === 0) return;
        const survey = await guard.survey();
        for (const point of points) survey.checkPress(point);
      },
    },
  );
}
