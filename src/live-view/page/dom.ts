export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

/** All that comes from the desktop or the agent enters the page this way, as text. */
export function textElement<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  text: string,
  className = '',
): HTMLElementTagNameMap[Tag] {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

const PROBLEM_MS = 5000;
let problemTimer: number | undefined;

export function showProblem(message: string): void {
  const problem = Object.assign(byId('problem'), { textContent: message, hidden: false });
  window.clearTimeout(problemTimer);
  problemTimer = window.setTimeout(() => {
    problem.hidden = true;
  }, PROBLEM_MS);
}
