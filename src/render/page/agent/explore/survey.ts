/** What there is to try on the page as it stands. */
import { elementsIn } from '../tree.js';
import { watchRoot } from './changes.js';
import { type Control, controlsOf } from './controls.js';
import { refreshInterests } from './interests.js';
import { type Scroller, scrollersAmong } from './scrolling.js';

export interface Survey {
  readonly controls: readonly Control[];
  readonly scrollers: readonly Scroller[];
}

const MOST_CONTROLS = 5000;

/** `selectors` are those of `--click`. */
export function survey(selectors: readonly string[]): Survey {
  const interests = refreshInterests().filter((interest) => interest !== 'route');
  const isInert = !interests.length && !selectors.length && !document.querySelector('a[href^="javascript:" i]');
  if (isInert || !document.body) return { controls: [], scrollers: [] };
  const elements = elementsIn(document.body);
  const controls: Control[] = [];
  for (const element of elements) {
    if (element.shadowRoot) watchRoot(element.shadowRoot);
    if (controls.length < MOST_CONTROLS) controls.push(...controlsOf(element, selectors.join()));
  }
  const minds = interests.includes('scroll') || interests.includes('sight');
  return { controls, scrollers: minds ? scrollersAmong(elements) : [] };
}
