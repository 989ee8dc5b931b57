/** Runs in the isolated world, before a page is photographed or archived. Node calls it as `dowserImages`. */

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

/** Scrolls once over the page as tall as it is now, at most to `depth`, and waits up to `ms` for images and fonts. */
async function load(depth: number, ms: number): Promise<void> {
  const deadline = Date.now() + ms;
  const [left, top] = [scrollX, scrollY];
  const end = Math.min(document.documentElement.scrollHeight, depth);
  const lazy = images().filter(({ loading }) => loading === 'lazy');
  for (const image of lazy) image.loading = 'eager';
  for (let y = innerHeight; y < end && Date.now() < deadline; y += innerHeight) {
    scrollTo({ top: y, behavior: 'instant' });
    await sleep(STEP_MS);
  }
  scrollTo({ left, top, behavior: 'instant' });
  do await sleep(POLL_MS);
  while (Date.now() < deadline && (document.fonts.status === 'loading' || images().some(({ complete }) => !complete)));
  for (const image of lazy) image.loading = 'lazy';
}

const lazyImages = { hiddenInPane, load };
export type LazyImages = typeof lazyImages;

Object.assign(globalThis, { dowserImages: lazyImages });
