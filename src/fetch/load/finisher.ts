/** From a page's first snapshot to its capture: consent, the user's hook, screenshots and exploring. */
import { causeOf } from '../../errors.js';
import { withLinks } from '../../extract/content.js';
import type { Capture, Link } from '../../model.js';
import { within } from '../deadline.js';
import { ActionStats } from '../explore/action-stats.js';
import { Consent } from '../explore/consent.js';
import { explore } from '../explore/explorer.js';
import { Views } from '../explore/views.js';
import type { Machine, RenderSettings } from '../settings.js';
import type { Recorder } from '../snapshots/recorder.js';
import { waitUntilReady } from '../tab/readiness.js';
import type { Tab } from '../tab/tab.js';
import { isErrorPage, type PageSnapshot, READING_MS, type TabVisit, takeSnapshot } from './page-snapshot.js';

export class HookError extends Error {}

export class Finisher {
  readonly #consent = new Consent();
  readonly #actionStats = new ActionStats();
  readonly #views = new Views();

  constructor(
    private readonly settings: RenderSettings,
    private readonly onPage: Machine['onPage'],
  ) {}

  async finish(tabVisit: TabVisit, first: PageSnapshot, recorder?: Recorder): Promise<Capture> {
    const { tab, navigation } = tabVisit;
    const { settings, onPage } = this;
    const { hasBanner } = first.appraisal;
    let bannerLinks: Link[] = [];
    if (hasBanner) {
      navigation.mayOnlyReload = true;
      const dismissing = this.#consent.dismiss(tab, first.page.url, settings.explore);
      bannerLinks = await within(settings.timeout + READING_MS, tab.whileAlive(dismissing));
      navigation.mayOnlyReload = false;
    }
    if (onPage) await tab.whileAlive(this.#runHook(tab));
    const snapshot =
      hasBanner || onPage
        ? await within(settings.timeout, tab.whileAlive(takeSnapshot(tabVisit, settings, first.page.cutShort)))
        : first;
    navigation.close();
    if (snapshot.kind !== 'snapshot') return snapshot;

    const { reading, appraisal } = snapshot;
    const content = withLinks(snapshot.page.content, bannerLinks);
    const page = { ...snapshot.page, content, cutShort: snapshot.page.cutShort ?? reading.frames.cutShort };
    const { fetchedBy, url, status, headers } = page;
    const whole = this.#views.sameAs(page);
    if (whole) return { kind: 'redirect', fetchedBy, url, status, headers, to: whole };
    await recorder?.pageRead();
    if (!appraisal.survey || isErrorPage(page, navigation.url)) return page;
    const explorable = { page, source: reading, survey: appraisal.survey };
    const explored = await explore(tab, explorable, settings, this.#actionStats.forPage(url, settings.explore));
    this.#views.note(page, explored);
    return explored;
  }

  async #runHook(tab: Tab): Promise<void> {
    const { timeout } = this.settings;
    const hooked = (async (): Promise<unknown> => this.onPage?.(tab.page))().catch((error: unknown) => {
      throw new HookError(`onPage threw: ${causeOf(error)}`);
    });
    await within(timeout, hooked);
    await within(timeout + READING_MS, waitUntilReady(tab, { deadline: Date.now() + timeout }));
  }
}
