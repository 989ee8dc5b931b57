/** Runs in the isolated world, before a page is photographed or archived. Node calls it as `dowserImages`. */
import { ScrollEffects } from './lazy-images/scroll-effects.js';

/** A frame for the page's observers to run in, and a moment for those that put their work off. */
const STEP_MS = 60;
const POLL_MS = 50;

const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

function* elementsIn(root: Document | ShadowRoot): Generator<Element> {
  for (const element of root.querySelectorAll('*')) {
    yield element;
    if (element.shadowRoot) yield* elementsIn(element.shadowRoot);
  }
}

const images = (): HTMLImageElement[] => [...elementsIn(document)].filter((each) => each instanceof HTMLImageElement);

/** How much of its content an app hides in a pane that scrolls in place of the page. */
function hiddenInPane(): number {
  if (document.documentElement.scrollHeight > innerHeight + 1) return 0;
  let hidden = 0;
  for (const element of elementsIn(document)) {
    const isLarge = element.clientWidth > innerWidth / 2 && element.clientHeight > innerHeight / 2;
    if (isLarge && /auto|scroll/.test(getComputedStyle(element).overflowY))
      hidden = Math.max(hidden, element.scrollHeight - element.clientHeight);
  }
  return hidden;
}

let effects: ScrollEffects | undefined;

/**
 * Scrolls once over the page as tall as it is now, at most to `depth`, and holds in sight what that showed. Then waits
 * for images and fonts. No wait is longer than `ms`, and the scrolling takes at most twice that.
 */
async function load(depth: number, ms: number): Promise<void> {
  const [left, top] = [scrollX, scrollY];
  const found = new ScrollEffects([...elementsIn(document)]);
  effects = found;
  const end = Math.min(document.documentElement.scrollHeight, depth);
  const lazy = images().filter(({ loading }) => loading === 'lazy');
  for (const image of lazy) image.loading = 'eager';
  // Something small that appears only well within the window could pass between two whole steps.
  const step = found.hasAny ? innerHeight / 2 : innerHeight;
  let deadline = Date.now() + ms;
  for (let y = step; y < end && Date.now() < deadline + ms; y += step) {
    scrollTo({ top: y, behavior: 'instant' });
    do await sleep(STEP_MS);
    while (found.look() && Date.now() < deadline);
  }
  scrollTo({ left, top, behavior: 'instant' });
  deadline = Date.now() + ms;
  const isLoading = (): boolean => document.fonts.status === 'loading' || images().some(({ complete }) => !complete);
  do await sleep(POLL_MS);
  while ((found.look() || isLoading()) && Date.now() < deadline);
  found.holdClearest();
  for (const image of lazy) image.loading = 'lazy';
}

/** Gives the page its own styles back. */
const release = (): void => effects?.release();

const lazyImages = { hiddenInPane, load, release };
export type LazyImages = typeof lazyImages;

// The script is sent with every call, and the first copy keeps the state.
(globalThis as { dowserImages?: LazyImages }).dowserImages ??= lazyImages;
