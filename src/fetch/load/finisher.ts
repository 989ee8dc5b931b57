/** From a page's first snapshot to its capture: consent, the user's own actions, screenshots and exploring. */
import { LRUCache } from 'lru-cache';
import { MenuLinks } from '../../content/menu-links.js';
import { withLinks } from '../../content/page.js';
import type { Capture, Link, PageCapture, Visit } from '../../model.js';
import { mayStandIn } from '../../pipeline/symptoms.js';
import { directivesIn } from '../../robots/directives.js';
import { withoutFragment } from '../../urls/normalise.js';
import { within } from '../deadline.js';
import { ActionStats } from '../explore/action-stats.js';
import { turnsPages } from '../explore/click-history.js';
import { Consent } from '../explore/consent.js';
import { type Explorable, explore } from '../explore/explorer.js';
import { addsNothingTo, ViewControls, Views } from '../explore/views.js';
import type { RenderSettings } from '../settings.js';
import type { Recorder } from '../snapshots/recorder.js';
import type { CookieGuard, ExploringCookies } from './cookie-guard.js';
import { isErrorPage, type PageSnapshot, READING_MS, type TabVisit, takeSnapshot } from './page-snapshot.js';

/** A preview costs one more analysis of the page, which is not worth it where exploring ends sooner than this, but for a seed. */
const PREVIEW_AFTER_MS = 500;

/** Exploring has yet to show which of the hash addresses in a page's content are only places in it. */
function withoutOwnViews(page: PageCapture): PageCapture {
  const links = page.content.links.filter(({ url }) => withoutFragment(url) !== withoutFragment(page.url));
  return { ...page, content: { ...page.content, links } };
}

export class Finisher {
  readonly #consent = new Consent();
  readonly actionStats = new ActionStats();
  readonly #views = new Views();
  readonly #menus = new LRUCache<string, MenuLinks>({ max: 200 });

  constructor(
    private readonly settings: RenderSettings,
    private readonly cookieGuard: Pick<CookieGuard, 'beginExploring'>,
    /** Is given a page as it stood before an exploring that takes long. */
    private readonly preview?: (visit: Visit, page: PageCapture) => void,
  ) {}

  /** `act` runs once the banner has gone. The page that it leaves in the tab is the one that is read. */
  async finish(
    tabVisit: TabVisit,
    first: PageSnapshot,
    recorder?: Recorder,
    act?: () => Promise<void>,
  ): Promise<Capture> {
    const { tab, navigation, visit } = tabVisit;
    const { settings } = this;
    const { hasBanner } = first.appraisal;
    let bannerLinks: Link[] = [];
    if (hasBanner) {
      navigation.mayOnlyReload = true;
      const dismissing = this.#consent.dismiss(tab, first.page.url, settings);
      bannerLinks = await within(settings.timeout + READING_MS, tab.whileAlive(dismissing));
      navigation.mayOnlyReload = false;
    }
    await act?.();
    const snapshot =
      hasBanner || act
        ? await within(settings.timeout, tab.whileAlive(takeSnapshot(tabVisit, settings, first.page.cutShort)))
        : first;
    navigation.close();
    if (snapshot.kind !== 'snapshot') return snapshot;

    const { reading, appraisal } = snapshot;
    const content = withLinks(snapshot.page.content, bannerLinks);
    const read = { ...snapshot.page, content, cutShort: snapshot.page.cutShort ?? reading.frames.cutShort };
    const { fetchedBy, url, status, headers } = read;
    const whole = act ? undefined : this.#views.wholeOf(read);
    if (whole && addsNothingTo(whole, read))
      return { kind: 'redirect', fetchedBy, url, status, headers, to: whole.url, isSamePage: true };
    await recorder?.pageRead();
    // Lazy images have failed by now. What goes wrong while exploring may be the crawler's doing, and is left out.
    const page = { ...read, diagnostics: tab.diagnostics() };
    const { noindex, nofollow } = directivesIn(page, settings);
    const isUnwanted = (noindex && nofollow) || (visit.isOutageProbe && !mayStandIn(page));
    if (!appraisal.survey || isErrorPage(page, navigation.url) || isUnwanted) return page;
    const ownCookies = (): Promise<ExploringCookies> => this.cookieGuard.beginExploring(visit);
    const controls = new ViewControls(whole);
    const explorable: Explorable = {
      ...{ page, source: reading, survey: appraisal.survey, ownCookies },
      // A page that will not be kept is only scrolled and its pages turned, for the links that this gives.
      wants: (control) => (controls.meet(control) && !noindex) || turnsPages(control),
      notePressed: (pressed) => controls.notePressed(pressed),
    };
    const menus = this.menusAt(url);
    const shown = page.content.links;
    const stats = this.actionStats.forPage(url, settings.explore, (control, revealed) =>
      menus.learnControl(control, url, revealed, shown),
    );
    const previewing = setTimeout(
      () => this.preview?.(visit, withoutOwnViews(page)),
      visit.linkedUrl ? PREVIEW_AFTER_MS : 0,
    );
    const explored = await explore(tab, explorable, settings, stats).finally(() => clearTimeout(previewing));
    this.#views.note(page, explored, controls);
    const { links } = explored.content;
    menus.learnTree(url, shown, links);
    const inTree = stats.hasPassedOverMenu ? menus.treeOf(url, links) : [];
    const unopened = [...stats.passedOver.flatMap((control) => menus.behind(control)), ...inTree];
    return { ...explored, content: withLinks(explored.content, unopened) };
  }

  /** What exploring has shown of the menus of this address's site. */
  menusAt(url: string): MenuLinks {
    const { origin } = new URL(url);
    const menus = this.#menus.get(origin) ?? new MenuLinks();
    this.#menus.set(origin, menus);
    return menus;
  }
}
