/** What there is to try on the page as it stands. */
import { elementsIn } from '../tree.js';
import { watchRoot } from './changes.js';
import { type Control, controlsOf, kindOf } from './controls.js';
import { refreshListeners } from './listeners.js';
import { type Scroller, scrollersAmong } from './scrolling.js';

export interface Survey {
  readonly controls: readonly Control[];
  readonly scrollers: readonly Scroller[];
}

/** Past this many controls, only a few of each kind are listed, so that a crowd of one kind hides no other. */
const MANY_CONTROLS = 3000;
const FEW_OF_A_KIND = 100;
const MOST_CONTROLS = 10_000;

/** `selectors` are those of `--click`. */
export function survey(selectors: readonly string[]): Survey {
  const listeners = refreshListeners().filter((kind) => kind !== 'route');
  const isInert = !listeners.length && !selectors.length && !document.querySelector('a[href^="javascript:" i]');
  if (isInert || !document.body) return { controls: [], scrollers: [] };
  const elements = elementsIn(document.body);
  const controls: Control[] = [];
  const counts = new Map<string, number>();
  for (const element of elements) {
    if (element.shadowRoot) watchRoot(element.shadowRoot);
    const isCrowded = controls.length >= MANY_CONTROLS && (counts.get(kindOf(element)) ?? 0) >= FEW_OF_A_KIND;
    if (isCrowded || controls.length >= MOST_CONTROLS) continue;
    for (const control of controlsOf(element, selectors.join())) {
      counts.set(control.kind, (counts.get(control.kind) ?? 0) + 1);
      controls.push(control);
    }
  }
  const reactsToScroll = listeners.includes('scroll') || listeners.includes('intersection');
  return { controls, scrollers: reactsToScroll ? scrollersAmong(elements) : [] };
}
