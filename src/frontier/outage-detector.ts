/**
 * Tells pages that fail from a host that is out of reach. When several URLs in a row show one symptom, a page that was
 * saved before is asked for again. Only if that shows the symptom too, or gives no answer, is the host at fault.
 */
import { LRUCache } from 'lru-cache';
import type { SavedText } from '../store/urls.js';
import { originOf } from '../urls/parameters.js';
import { placeOf } from '../urls/places.js';
import type { Frontier } from './frontier.js';
import type { Outages } from './outages.js';

/** An answer that a host might be giving to every address. */
export interface Symptom {
  readonly kind: 'unavailable' | 'missing' | 'incomplete' | 'refused' | 'redirect' | 'text';
  /** Where it redirects to, or the text that it shows. Two answers of one kind are alike if this is the same. */
  readonly detail: string;
  readonly message: string;
  /** One such answer is reason enough to check. */
  readonly isUrgent: boolean;
}

export interface AssessedVisit {
  readonly id: number;
  /** The address that was loaded. */
  readonly url: string;
  /** Of the URL before its redirects, if it has had any. */
  readonly redirectedFrom?: string;
  readonly startedAt: number;
  readonly symptom?: Symptom;
  /** It gave a page or a file. */
  readonly isServed: boolean;
}

export interface DetectorParts {
  readonly frontier: Pick<Frontier, 'pause'>;
  readonly outages: Pick<Outages, 'begin' | 'has'>;
  /** False if no error is to be waited out. */
  readonly isPatient: boolean;
  now(): number;
  /** A saved page of the origin that is none of these URLs, and did not show this symptom when it was saved. */
  savedPage(origin: string, exceptIds: readonly number[], symptom: Symptom): SavedText | undefined;
  /** `savedText` is what the page said when it was saved. */
  symptomAt(url: string, suspected: Symptom['kind'], savedText?: string): Promise<Symptom | undefined>;
  /** These URLs met an outage, so what became of them does not count. */
  restart(ids: readonly number[]): void;
  /** What the origin has said of its robots.txt and its sitemaps may have been false too. */
  noteFalseAnswers(origin: string): void;
}

/** URLs with one symptom, and no page served between them. */
interface Streak {
  readonly symptom: Symptom;
  readonly since: number;
  /** Each URL's address, by its id. */
  readonly urls: Map<number, string>;
  /** How many of them it takes to check. */
  checkAt: number;
  checking?: Promise<void>;
  isOutage?: boolean;
}

interface Site {
  streaks: Streak[];
  /** It has given a page in this run. */
  hasServed: boolean;
  /** The targets of redirects that have proved to be those pages' own. */
  readonly ordinaryTargets: Set<string>;
  /** The URLs that have started again after a brief spell. Each does so only once. */
  readonly restarted: Set<number>;
}

const STREAK_TO_CHECK = 3;
const MOST_STREAKS = 50;
const LONGEST_GAP_BETWEEN_CHECKS = 100;
/** Long enough for a server to restart. A host that has given nothing in this run is unlikely to be restarting. */
const PATIENCE_MS = { afterPages: 90_000, fromTheStart: 10_000 };

const isAlike = (a: Symptom, b?: Symptom): boolean => a.kind === b?.kind && a.detail === b.detail;

export class OutageDetector {
  readonly #sites = new LRUCache<string, Site>({
    max: 10_000,
    memoMethod: () => ({ streaks: [], hasServed: false, ordinaryTargets: new Set(), restarted: new Set() }),
  });

  constructor(private readonly parts: DetectorParts) {}

  /** Gives a promise if the visit must not be recorded until a check has ended, which may have restarted its URL. */
  assess({ id, url, redirectedFrom, startedAt, symptom, isServed }: AssessedVisit): Promise<void> | undefined {
    const earlier = redirectedFrom ? this.#sites.get(redirectedFrom)?.streaks : undefined;
    const redirected = earlier?.find((streak) => streak.symptom.kind === 'redirect' && streak.urls.has(id));
    // The page at the end of a suspect redirect says nothing more about either host.
    if (redirected) return redirected.checking;

    const origin = originOf(url);
    const site = this.#sites.memo(origin);
    site.hasServed ||= isServed;
    const goesOn = (streak: Streak): boolean => {
      if (streak.isOutage) return this.parts.outages.has(origin);
      // A page that was asked for before a streak began is no sign that the streak is over.
      return !isServed || startedAt <= streak.since || Boolean(streak.checking) || isAlike(streak.symptom, symptom);
    };
    site.streaks = site.streaks.filter(goesOn).slice(-MOST_STREAKS);
    if (!symptom) return undefined;
    let streak = site.streaks.find((each) => isAlike(each.symptom, symptom));
    if (!streak) {
      streak = { symptom, since: this.parts.now(), urls: new Map(), checkAt: STREAK_TO_CHECK };
      site.streaks.push(streak);
    }
    streak.urls.set(id, url);
    if (streak.isOutage) return void this.parts.restart([id]);
    const isUrgent = symptom.isUrgent && !site.ordinaryTargets.has(symptom.detail);
    if (isUrgent || streak.urls.size >= streak.checkAt) streak.checking ??= this.#check(origin, site, streak, isUrgent);
    return streak.checking;
  }

  #check(origin: string, site: Site, streak: Streak, isUrgent: boolean): Promise<void> | undefined {
    const { frontier, savedPage, symptomAt } = this.parts;
    const { symptom, urls } = streak;
    streak.checkAt = Math.min(2 * streak.checkAt, LONGEST_GAP_BETWEEN_CHECKS);
    const page = savedPage(origin, [...urls.keys()], symptom);
    if (!page) return void urls.clear();
    const isAffected = async (): Promise<boolean> => {
      const found = await symptomAt(page.url, symptom.kind, page.mainText);
      return found?.kind === 'unavailable' || isAlike(symptom, found);
    };
    const pause = frontier.pause(new URL(origin).host);
    return isAffected().then(async (isOutage) => {
      // These two have no retries, and would leave a wrong page, or drop a saved one.
      // One page under many queries has its one text by rights.
      const differs = new Set([...urls.values()].map(placeOf)).size > 1;
      if (!isOutage && (symptom.kind === 'text' ? isUrgent || differs : symptom.kind === 'missing' && isUrgent))
        await this.#restartIfPassed(origin, site, streak);
      Object.assign(streak, { isOutage, checking: undefined });
      if (isOutage) this.#beginOutage(origin, site, streak, isAffected);
      else {
        if (symptom.kind === 'redirect') site.ordinaryTargets.add(symptom.detail);
        urls.clear();
      }
      pause.end();
    });
  }

  /** The site is up. If the streak's first URL has lost its symptom too, the spell was over before it could be checked. */
  async #restartIfPassed(origin: string, { restarted }: Site, { symptom, urls }: Streak): Promise<void> {
    const [, url] = [...urls].find(([id]) => !restarted.has(id)) ?? [];
    if (!url || isAlike(symptom, await this.parts.symptomAt(url, symptom.kind))) return;
    const ids = [...urls.keys()].filter((id) => !restarted.has(id));
    for (const id of ids) restarted.add(id);
    this.parts.restart(ids);
    this.parts.noteFalseAnswers(origin);
  }

  #beginOutage(origin: string, site: Site, { symptom, urls }: Streak, isAffected: () => Promise<boolean>): void {
    const { outages, restart, isPatient, noteFalseAnswers } = this.parts;
    // An ended session does not come back by itself, and nothing says when a maintenance page will go.
    const mayPass = isPatient && ['unavailable', 'missing', 'incomplete'].includes(symptom.kind);
    const patienceMs = mayPass ? PATIENCE_MS[site.hasServed ? 'afterPages' : 'fromTheStart'] : 0;
    outages.begin({ origin, cause: symptom.message, patienceMs, isOver: async () => !(await isAffected()) });
    restart([...urls.keys()]);
    if (symptom.kind === 'missing' || symptom.kind === 'text') noteFalseAnswers(origin);
  }
}
