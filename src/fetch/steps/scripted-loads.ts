/** Makes the visits that need more than their page: those with a handler, or with a rule that waits or has steps. */
import { extractionFor } from '../../config/extraction.js';
import { needsBrowser, rulesFor } from '../../config/rules.js';
import type { Capture, Visit } from '../../model.js';
import type { HttpClient } from '../../net/http-client.js';
import { RobotsCache } from '../../robots/cache.js';
import type { CookieGuard } from '../load/cookie-guard.js';
import { Finisher } from '../load/finisher.js';
import { type FullLoadOptions, loadInFull } from '../load/full-load.js';
import type { Machine, RenderSettings } from '../settings.js';
import type { Turns } from '../turns.js';
import { PageHooks } from './handler.js';
import { Permits } from './permits.js';
import { scriptedFinisher } from './scripted-visit.js';

/** A probe only asks how the site answers, so nothing is done on its page. */
const isProbe = ({ id }: Visit): boolean => id < 0;

export class ScriptedLoads {
  readonly #robots?: RobotsCache;
  /** By their selectors. Each keeps what exploring has learned. */
  readonly #finishers = new Map<string, Finisher>();

  constructor(
    private readonly settings: RenderSettings,
    private readonly machine: Pick<Machine, 'beforeLoad' | 'onPage' | 'signal'>,
    client: HttpClient,
    private readonly fullLoad: FullLoadOptions,
    private readonly cookieGuard: CookieGuard,
    private readonly turns: Turns,
  ) {
    const { timeout, ignoreRobots } = settings;
    if (!ignoreRobots) this.#robots = new RobotsCache(client, { timeout, retries: 1 }, machine.signal);
  }

  takes({ url }: Visit): boolean {
    const { rules, click, allowUnsafe } = this.settings;
    const { onPage, beforeLoad } = this.machine;
    return (
      Boolean(onPage || beforeLoad) || (allowUnsafe && click.length > 0) || rulesFor(rules, url).some(needsBrowser)
    );
  }

  async load(visit: Visit, started: () => void): Promise<Capture> {
    const rules = rulesFor(this.settings.rules, visit.url);
    const waitFor = rules.find((each) => each.waitFor)?.waitFor ?? this.settings.waitFor;
    // The steps may lead to another address, whose items are still this page's.
    const settings = {
      ...this.settings,
      waitFor,
      extract: { ...extractionFor(this.settings.extract, visit.url), rules: undefined },
    };
    const rule = isProbe(visit) ? undefined : rules.find(({ steps }) => steps.length);
    const { timeout, maxSize } = settings;
    const { beforeLoad, onPage } = this.machine;
    const hooks =
      (beforeLoad || onPage) && !isProbe(visit) ? new PageHooks(visit, { beforeLoad, onPage }, timeout) : undefined;
    const permits = new Permits(this.turns, visit, this.#robots);
    const guide = { timeout, maxSize, permits, launcher: this.fullLoad.launcher };
    const finisher = scriptedFinisher({
      ...guide,
      visit,
      settings,
      rule,
      hooks,
      finisher: this.#finisherFor(settings),
    });
    // A host with a delay starts no page, on any worker, while a visit has not begun. That leaves its turns to the steps.
    const onSent = rule ? (): void => this.turns.noteSent(visit.url) : started;
    return loadInFull(visit, onSent, { ...this.fullLoad, settings, finisher, hooks });
  }

  #finisherFor(settings: RenderSettings): Finisher {
    const key = JSON.stringify(settings.extract);
    const finisher = this.#finishers.get(key) ?? new Finisher(settings, this.cookieGuard);
    this.#finishers.set(key, finisher);
    return finisher;
  }
}
