/** Runs in the isolated world, before a page is photographed or archived. Node calls it as `dowserCaptures`. */
import { candidatesOf } from '../../extract/srcset.js';
import { MaskedAreas } from './captures/masked-areas.js';
import { useOptionalFonts } from './captures/optional-fonts.js';
import { findRecycling, type RecyclingBox, scrollBoxTo } from './captures/recycling.js';
import { ScrollEffects } from './captures/scroll-effects.js';
import { staticHtml } from './captures/static-html.js';
import { holdStill, withoutTransitions } from './captures/stillness.js';

/** A moment for the page's observers that put their work off. */
const STEP_MS = 40;
/** A frame that is out of sight may never be drawn. */
const LONGEST_FRAME_MS = 500;
const POLL_MS = 50;
const MOST_OTHER_SIZES = 200;
/** An animation that a script drives is watched for this long, and for this many frames however busy the machine is. */
const WATCH_MS = 150;
const WATCH_FRAMES = 4;
/** A font changes the whole picture, so it is waited for this many times as long as an image. */
const FONT_PATIENCE = 3;

const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

async function frames(count: number): Promise<void> {
  for (let drawn = 0; drawn < count; drawn++)
    await Promise.race([new Promise(requestAnimationFrame), sleep(LONGEST_FRAME_MS)]);
}

/** Observers learn of a scroll only once a frame has been drawn, however long that takes on a busy machine. */
async function jumpTo(position: ScrollToOptions): Promise<void> {
  scrollTo({ ...position, behavior: 'instant' });
  await frames(2);
}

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
let letMove: (() => void) | undefined;
let picture: { areas: MaskedAreas; watched: Promise<unknown>; allowTransitions(): void } | undefined;

/**
 * Scrolls once over the page as tall as it is now, at most to `depth`, and holds in sight what that showed. Then waits
 * for images, at most `ms`, and for fonts. The scrolling takes at most twice `ms`.
 */
async function load(depth: number, ms: number): Promise<void> {
  useOptionalFonts();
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
    await jumpTo({ top: y });
    do await sleep(STEP_MS);
    while (found.look() && Date.now() < deadline);
  }
  await jumpTo({ left, top });
  deadline = Date.now() + ms;
  const fontDeadline = Date.now() + FONT_PATIENCE * ms;
  const isLoading = (): boolean => images().some(({ complete }) => !complete);
  const awaitsFont = (): boolean => document.fonts.status === 'loading' && Date.now() < fontDeadline;
  do await sleep(POLL_MS);
  while (((found.look() || isLoading()) && Date.now() < deadline) || awaitsFont());
  found.holdClearest();
  for (const image of lazy) image.loading = 'lazy';
}

const drawn = (): Promise<void> => frames(2).then(() => sleep(STEP_MS));
const recyclingBox = (): Promise<RecyclingBox | undefined> => findRecycling([...elementsIn(document)], drawn);
/** Gives where that box has got to. With no `top`, it goes back to where it was. */
const scrollBox = (top: number | null): Promise<number> => scrollBoxTo(top ?? undefined, drawn);

function still(): void {
  letMove = holdStill([...elementsIn(document)]);
}

/** Gives the page its own styles and movement back. */
function release(): void {
  effects?.release();
  letMove?.();
}

/** Asks for the images that another screen would be given, and waits at most `ms` for them. */
async function loadOtherSizes(ms: number): Promise<void> {
  const urls = [...elementsIn(document)]
    .filter((element) => element.matches('img[srcset], picture > *'))
    .flatMap((element) => [
      ...candidatesOf(element.getAttribute('srcset') ?? '').map(({ href }) => href),
      element.getAttribute('src') ?? '',
    ])
    .flatMap((href) => (href && URL.canParse(href, document.baseURI) ? new URL(href, document.baseURI).href : []));
  const shown = new Set(images().map(({ currentSrc }) => currentSrc));
  const others = [...new Set(urls)].filter((url) => url.startsWith('http') && !shown.has(url));
  const loading = others.slice(0, MOST_OTHER_SIZES).map((src) => Object.assign(new Image(), { src }));
  for (const deadline = Date.now() + ms; loading.some(({ complete }) => !complete) && Date.now() < deadline; )
    await sleep(POLL_MS);
}

/** Loads the whole of each recording on the page's own site, which a player would load only in part, or not at all. */
async function loadRecordings(maxBytes: number, ms: number): Promise<void> {
  const players = [...elementsIn(document)].filter((each) => each instanceof HTMLMediaElement);
  const urls = players.flatMap((player) => [
    player.currentSrc || player.src || (player.querySelector('source')?.src ?? ''),
    ...[...player.querySelectorAll('track')].map(({ src }) => src),
  ]);
  const signal = AbortSignal.timeout(ms);
  for (const url of new Set(urls.filter((each) => each.startsWith(`${location.origin}/`)))) {
    try {
      const answer = await fetch(url, { signal });
      const reader = answer.body?.getReader();
      let bytes = Number(answer.headers.get('content-length')) > maxBytes ? Number.POSITIVE_INFINITY : 0;
      while (reader && bytes <= maxBytes) bytes += (await reader.read()).value?.length ?? Number.POSITIVE_INFINITY;
      await reader?.cancel();
    } catch {
      // The export lists it as missing.
    }
  }
}

/** Begins to watch for what moves, and for what `selectors` mask. */
function beginPicture(selectors: readonly string[]): void {
  const elements = [...elementsIn(document)];
  const allowTransitions = withoutTransitions(elements);
  const watched = Promise.all([sleep(WATCH_MS), frames(WATCH_FRAMES)]);
  picture = { areas: new MaskedAreas(elements, selectors), watched, allowTransitions };
}

/** Gives the areas that are not to be compared. */
async function endPicture(isWholePage: boolean): Promise<ReturnType<MaskedAreas['end']>> {
  if (!picture) return [];
  await picture.watched;
  const areas = picture.areas.end(isWholePage);
  picture.allowTransitions();
  return areas;
}

const snapshot = (): { html: string; url: string; encoding: string } => ({
  html: staticHtml(),
  url: document.baseURI,
  encoding: document.characterSet,
});

const captures = {
  hiddenInPane,
  load,
  recyclingBox,
  scrollBox,
  still,
  release,
  loadOtherSizes,
  loadRecordings,
  beginPicture,
  endPicture,
  snapshot,
};
export type Captures = typeof captures;

// The script is sent with every call, and the first copy keeps the state.
(globalThis as { dowserCaptures?: Captures }).dowserCaptures ??= captures;
