/** Asks for the links that leave the scope, as politely as for a page, and reads no more than each answer's head. */
import pLimit, { type LimitFunction } from 'p-limit';
import type { Clock } from '../clock.js';
import type { Options } from '../config/options.js';
import type { Admission } from '../discovery/admission.js';
import type { LastSafetyCheck } from '../discovery/last-safety-check.js';
import type { Frontier } from '../frontier/frontier.js';
import type { SkipReason } from '../model.js';
import { type HttpClient, redirectTarget, skipReasonFor, withTimeout } from '../net/http-client.js';
import { backOffMs, isRetryableStatus, retryAfterMs } from '../net/retries.js';
import { redirectLoop } from '../pipeline/redirects.js';
import { RobotsCache } from '../robots/cache.js';
import type { LinkCheck, OutsideLink } from '../store/link-checks.js';
import { withoutFragment } from '../urls/normalise.js';

export interface LinkCheckerParts {
  readonly client: Pick<HttpClient, 'get' | 'follow'>;
  readonly frontier: Pick<Frontier, 'reserveTurn' | 'slowDown'>;
  readonly admission: Pick<Admission, 'refuseSeed'>;
  readonly safety: Pick<LastSafetyCheck, 'refuse'>;
  readonly clock: Clock;
  readonly signal: AbortSignal;
}

type Rules = Pick<Options, 'timeout' | 'retries' | 'ignoreRobots'>;

interface Answer extends LinkCheck {
  readonly redirectsTo?: string;
  /** Given if it is worth asking again, after that long at least. */
  readonly retryAfterMs?: number;
  readonly isThrottled?: boolean;
}

const HOSTS_AT_ONCE = 16;
/** A host that asks for a longer pause is left alone for the rest of the run. */
const LONGEST_PAUSE_MS = 60_000;

const unknown = (message: string): LinkCheck => ({ outcome: 'unknown', message });

const failure = ({ reason, message }: SkipReason): LinkCheck =>
  reason === 'network' || reason === 'timeout' ? { outcome: 'broken', message } : unknown(message);

/** Servers give crawlers all kinds of refusal for pages that a visitor can open, so only these show a broken link. */
const isBroken = (status: number): boolean => status === 404 || status === 410 || (status >= 500 && status < 600);

export class LinkChecker {
  readonly #robots: RobotsCache;
  readonly #answers = new Map<string, Promise<Answer>>();
  readonly #hostQueues = new Map<string, LimitFunction>();
  readonly #throttledHosts = new Map<string, Answer>();
  readonly #limit = pLimit(HOSTS_AT_ONCE);

  constructor(
    private readonly parts: LinkCheckerParts,
    private readonly rules: Rules,
  ) {
    this.#robots = new RobotsCache(parts.client, rules, parts.signal, parts.clock);
  }

  /** What it gives after the signal has aborted means nothing. */
  async check(link: OutsideLink): Promise<LinkCheck> {
    const { admission, safety } = this.parts;
    const passed: string[] = [];
    for (let address = withoutFragment(link.finalUrl); ; ) {
      const refusal = (admission.refuseSeed(address) ?? safety.refuse(link, address))?.message;
      const { outcome, message, redirectsTo }: Answer = refusal ? unknown(refusal) : await this.#answerAt(address);
      if (!redirectsTo) return { outcome, message: passed.length ? `it redirects to ${address}: ${message}` : message };
      passed.push(address);
      address = withoutFragment(redirectsTo);
      // A visitor's cookies may well end the loop.
      const loop = redirectLoop(passed, address);
      if (loop) return unknown(loop.message);
    }
  }

  #answerAt(url: string): Promise<Answer> {
    const answer = this.#answers.get(url) ?? this.#askIfAllowed(url);
    this.#answers.set(url, answer);
    return answer;
  }

  async #askIfAllowed(url: string): Promise<Answer> {
    const { origin, host } = new URL(url);
    const robots = this.rules.ignoreRobots ? undefined : await this.#robots.load(origin);
    if (robots && 'failure' in robots) return failure(robots.failure);
    const line = robots?.rules.forbiddenBy(url);
    if (line) return unknown(`robots.txt forbids it, ${line}`);
    if (robots) this.parts.frontier.slowDown(host, { delayMs: robots.rules.crawlDelayMs });
    const queue = this.#hostQueues.get(host) ?? pLimit(1);
    this.#hostQueues.set(host, queue);
    return queue(() => this.#throttledHosts.get(host) ?? this.#limit(() => this.#askWithRetries(url, host)));
  }

  async #askWithRetries(url: string, host: string): Promise<Answer> {
    const { frontier, clock, signal } = this.parts;
    for (let failures = 0; ; failures++) {
      await clock.sleep(frontier.reserveTurn(host), signal);
      const answer = await this.#ask(url);
      if (answer.retryAfterMs === undefined || signal.aborted) return answer;
      const pauseMs = Math.max(answer.retryAfterMs, backOffMs(failures));
      if (failures >= this.rules.retries || pauseMs > LONGEST_PAUSE_MS) {
        if (answer.isThrottled) this.#throttledHosts.set(host, answer);
        return answer;
      }
      await clock.sleep(pauseMs, signal);
    }
  }

  async #ask(url: string): Promise<Answer> {
    const { client, clock, signal } = this.parts;
    try {
      // Many servers answer HEAD wrongly.
      const response = await withTimeout(this.rules.timeout, signal, (timeout) => client.get(url, timeout));
      response.body.destroy();
      const { status, headers } = response;
      const to = redirectTarget(response);
      const pauseMs = retryAfterMs(headers['retry-after'], clock.now());
      const isThrottled = status === 429 || (status === 503 && pauseMs !== undefined);
      return {
        outcome: status < 400 ? 'ok' : isBroken(status) && !isThrottled ? 'broken' : 'unknown',
        message: `HTTP ${status}`,
        redirectsTo: to?.startsWith('http') ? to : undefined,
        retryAfterMs: isRetryableStatus(status) ? (pauseMs ?? 0) : undefined,
        isThrottled,
      };
    } catch (error) {
      const check = failure(skipReasonFor(error));
      return check.outcome === 'broken' ? { ...check, retryAfterMs: 0 } : check;
    }
  }
}
