/** Reads a tab whose page is ready. */
import { extractionFor } from '../../config/extraction.js';
import { causeOf } from '../../errors.js';
import { refreshTarget } from '../../extract/refresh.js';
import type { Capture, FetchedBy, PageCapture, Visit } from '../../model.js';
import { blankBecause } from '../../verdicts/blank.js';
import { wallOf } from '../../verdicts/walls.js';
import { followsMove } from '../http/error-page-moves.js';
import type { Appraisal } from '../page/agent.js';
import type { RenderSettings } from '../settings.js';
import type { Navigation } from '../tab/navigation.js';
import { type PageReading, readPage } from '../tab/reading.js';
import type { Tab } from '../tab/tab.js';

/** A page that is still busy at its timeout is read as it stands. One that cannot be read in this long is hung. */
export const READING_MS = 3000;

/** A page that has been read is kept, even if it goes or cannot be looked through. */
const UNAPPRAISED: Appraisal = { hasBanner: false, hasRouter: false };

/** A page as it stood at one moment, with what there is to do in it. */
export interface PageSnapshot {
  readonly kind: 'snapshot';
  readonly page: PageCapture;
  readonly reading: PageReading;
  readonly appraisal: Appraisal;
}

export interface TabVisit {
  readonly visit: Visit;
  readonly tab: Tab;
  readonly navigation: Navigation;
  readonly fetchedBy: FetchedBy;
}

/** Gives a redirect for a page that asks for one. */
export async function takeSnapshot(
  { tab, navigation, fetchedBy }: TabVisit,
  settings: Pick<RenderSettings, 'explore' | 'click' | 'noClick' | 'extract'>,
  cutShort?: string,
): Promise<PageSnapshot | Capture> {
  const { explore, click, noClick } = settings;
  const selectors = explore || click.length ? { click, noClick } : null;
  const reading = await readPage(tab, extractionFor(settings.extract, navigation.url));
  const { url, html, encoding, content, elements } = reading;
  const answered = { fetchedBy, url, status: 200, headers: {}, ...navigation.answer };
  const to = refreshTarget(elements, answered.headers, { url, encoding });
  if (to && followsMove(answered.status, url, to)) return { kind: 'redirect', ...answered, to };
  const appraisal = await tab.worlds.call(tab.worlds.main, 'appraise', selectors).catch((error: unknown) => {
    cutShort ??= `the page could not be explored: ${causeOf(error)}`;
    return UNAPPRAISED;
  });
  const page = {
    kind: 'page',
    ...answered,
    html,
    content,
    isStatic: false,
    cutShort,
    diagnostics: tab.diagnostics(),
  } as const;
  return { kind: 'snapshot', page, reading, appraisal };
}

/** The page is likely to be judged a failure. */
export const isErrorPage = (page: PageCapture, url: string): boolean =>
  page.status >= 400 || Boolean(wallOf(page, url) ?? blankBecause(page));
