/** From a tab whose page is ready to its capture: consent, the user's hook, reading, snapshots and exploring. */
import { causeOf } from '../errors.js';
import { blankBecause } from '../extract/blank.js';
import { refreshTarget } from '../extract/refresh.js';
import { wallOf } from '../extract/walls.js';
import type { Capture, FetchedBy, PageCapture } from '../model.js';
import { within } from './deadline.js';
import { explore } from './explore/explorer.js';
import type { Appraisal } from './page/agent.js';
import type { RenderSettings } from './settings.js';
import type { Recorder } from './snapshots/recorder.js';
import type { Navigation } from './tab/navigation.js';
import { waitUntilReady } from './tab/readiness.js';
import { type PageReading, readPage } from './tab/reading.js';
import type { Tab } from './tab/tab.js';
import type { FetchContext } from './visitor.js';

/** A page that is still busy at its timeout is read as it stands. One that cannot be read in this long is hung. */
export const READING_MS = 3000;

/** A page that has been read is kept, even if it goes or cannot be looked through. */
const UNAPPRAISED: Appraisal = { hasBanner: false, hasRouter: false };

export class HookError extends Error {}

/** A page as it stood at one moment, with what there is to do in it. */
export interface PageSnapshot {
  readonly kind: 'sight';
  readonly page: PageCapture;
  readonly reading: PageReading;
  readonly appraisal: Appraisal;
}

export interface TabVisit {
  readonly tab: Tab;
  readonly navigation: Navigation;
  readonly fetchedBy: FetchedBy;
}

/** Gives a redirect for a page that asks for one. */
export async function look(
  { tab, navigation, fetchedBy }: TabVisit,
  settings: RenderSettings,
  cutShort?: string,
): Promise<PageSnapshot | Capture> {
  const selectors = settings.explore || settings.click.length ? settings.click : null;
  const reading = await readPage(tab, settings.extract);
  const { url, html, encoding, content, elements } = reading;
  const answered = { fetchedBy, url, status: 200, headers: {}, ...navigation.answer };
  const to = refreshTarget(elements, answered.headers, { url, encoding });
  if (to) return { kind: 'redirect', ...answered, to };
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
  return { kind: 'sight', page, reading, appraisal };
}

/** The page is likely to be judged a failure. */
export const isStandIn = (page: PageCapture, url: string): boolean =>
  page.status >= 400 || Boolean(wallOf(page, url) ?? blankBecause(page));

async function runHook(tab: Tab, { settings, machine }: FetchContext): Promise<void> {
  const hooked = (async (): Promise<unknown> => machine.onPage?.(tab.page))().catch((error: unknown) => {
    throw new HookError(`onPage threw: ${causeOf(error)}`);
  });
  await within(settings.timeout, hooked);
  await within(settings.timeout + READING_MS, waitUntilReady(tab, { deadline: Date.now() + settings.timeout }));
}

export async function finish(
  stay: TabVisit,
  first: PageSnapshot,
  means: FetchContext,
  recorder?: Recorder,
): Promise<Capture> {
  const { tab, navigation } = stay;
  const { settings, machine, consent, lessons, views } = means;
  const { hasBanner } = first.appraisal;
  if (hasBanner) {
    navigation.mayOnlyReload = true;
    await within(settings.timeout + READING_MS, tab.whileAlive(consent.dismiss(tab, first.page.url, settings.explore)));
    navigation.mayOnlyReload = false;
  }
  if (machine.onPage) await tab.whileAlive(runHook(tab, means));
  const sight =
    hasBanner || machine.onPage
      ? await within(settings.timeout, tab.whileAlive(look(stay, settings, first.page.cutShort)))
      : first;
  navigation.close();
  if (sight.kind !== 'sight') return sight;

  const { page, reading, appraisal } = sight;
  const { fetchedBy, url, status, headers } = page;
  const whole = views.sameAs(page);
  if (whole) return { kind: 'redirect', fetchedBy, url, status, headers, to: whole };
  await recorder?.pageRead();
  if (!appraisal.survey || isStandIn(page, navigation.url)) return page;
  const explorable = { page, source: reading, survey: appraisal.survey };
  const explored = await explore(tab, explorable, settings, lessons.forPage(url, settings.explore));
  views.note(page, explored);
  return explored;
}
