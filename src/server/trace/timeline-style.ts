export const STYLE = `
:root { color-scheme: light dark; font: 14px/1.4 system-ui, sans-serif; --line: #8884; --bad: #dc3d43; --mark: #ff2d95; scroll-padding-top: 9em }
body { max-width: 1300px; margin: auto; padding: 0 1em 2em }
header { position: sticky; top: 0; z-index: 1; display: flex; flex-wrap: wrap; gap: .3em 1.5em; align-items: baseline; padding: .8em 0; background: Canvas; border-bottom: 2px solid var(--line) }
h1 { font-size: 1.2em; margin: 0 }
header a { color: var(--bad); font-weight: 600 }
small, figcaption, .miss { color: color-mix(in srgb, CanvasText 62%, Canvas) }
details { border-bottom: 1px solid var(--line) }
details details:last-child { border-bottom: 0 }
summary { display: grid; grid-template-columns: 4.5em minmax(0, 1fr) 7em 240px; gap: .8em; align-items: center; padding: .3em 0; cursor: pointer; content-visibility: auto; contain-intrinsic-height: auto 50px }
summary:hover { background: #8882 }
summary > :first-child::before { content: '▸ ' }
details[open] > summary > :first-child::before { content: '▾ ' }
summary > small:nth-child(3) { text-align: right }
summary svg { width: 240px; height: 64px }
code, pre { font: 13px/1.4 ui-monospace, monospace; overflow-wrap: anywhere }
pre { white-space: pre-wrap; max-height: 24em; overflow: auto; margin: .5em 0; padding: .5em; background: #8881 }
.failed > summary > span, .failed > div > .outcome { color: var(--bad) }
details > div { margin: 0 0 .6em .35em; padding-left: 1.2em; border-left: 2px solid var(--line) }
figure { margin: .5em 0 }
svg, img { display: block; max-width: 100%; outline: 1px solid var(--line) }
.files { position: absolute; width: 0; height: 0; outline: 0 }
.mark { fill: none; stroke: var(--mark); stroke-width: 2.5; vector-effect: non-scaling-stroke }
@media (max-width: 700px) { summary { grid-template-columns: 4.5em minmax(0, 1fr) 5em } summary svg { display: none } }`;
