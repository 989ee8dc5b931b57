/** What there is to try on the page as it stands. */
import { elementsIn, findUpwards } from '../tree.js';
import { watchRoot } from './changes.js';
import { type Control, candidatesIn, controlsOf, kindOf, MOST_OPTIONS } from './controls.js';
import { editorsIn } from './editors.js';
import { refreshListeners } from './listeners.js';
import { type Scroller, scrollersIn } from './scrolling.js';

export interface Survey {
  readonly controls: readonly Control[];
  readonly scrollers: readonly Scroller[];
  /** Why controls were left out. */
  readonly cutShort?: string;
}

/** Past this many controls, only a few of each kind are listed, so that a crowd of one kind hides no other. */
const MANY_CONTROLS = 6000;
const FEW_OF_A_KIND = 100;
const MOST_CONTROLS = 10_000;

export interface ClickSelectors {
  readonly click: readonly string[];
  readonly noClick: readonly string[];
}

export function survey({ click: selectors, noClick }: ClickSelectors): Survey {
  const listeners = refreshListeners().filter((kind) => kind !== 'route');
  const hasLazyFrames = document.querySelector('iframe[loading=lazy]') !== null;
  const isInert =
    !listeners.length && !hasLazyFrames && !selectors.length && !document.querySelector('a[href^="javascript:" i]');
  if (isInert || !document.body) return { controls: [], scrollers: [] };
  const elements = selectors.length ? elementsIn(document.body) : candidatesIn(document.body);
  const controls: Control[] = [];
  let cutShort: string | undefined;
  const chosen = selectors.join();
  const forbidden = noClick.join();
  const editors = editorsIn(document.body);
  const counts = new Map<string, number>();
  for (const element of elements) {
    if (element.shadowRoot) watchRoot(element.shadowRoot);
    const isCrowded = controls.length >= MANY_CONTROLS && (counts.get(kindOf(element)) ?? 0) >= FEW_OF_A_KIND;
    if (isCrowded || controls.length >= MOST_CONTROLS) {
      cutShort = `the page has more than ${MANY_CONTROLS} controls`;
      continue;
    }
    for (const control of controlsOf(element, chosen)) {
      const isOffLimits = (each: Element): boolean =>
        (forbidden !== '' && each.matches(forbidden)) || (control.role !== 'chosen' && editors.has(each));
      if ((forbidden || editors.size) && findUpwards(element, isOffLimits)) continue;
      counts.set(control.kind, (counts.get(control.kind) ?? 0) + 1);
      controls.push(control);
      if (control.option === MOST_OPTIONS - 1 && (element as HTMLSelectElement).length > MOST_OPTIONS)
        cutShort ??= `a list to choose from has more than ${MOST_OPTIONS} options`;
    }
  }
  const reactsToScroll = hasLazyFrames || listeners.includes('scroll') || listeners.includes('intersection');
  return { controls, cutShort, scrollers: reactsToScroll ? scrollersIn(document.body) : [] };
}
