/** Fetches robots.txt once for each origin, and says what it means for a URL. */
import { setTimeout as sleep } from 'node:timers/promises';
import { decodeBuffer } from 'encoding-sniffer';
import pLimit from 'p-limit';
import { LIMITS } from '../limits.js';
import type { SkipReason } from '../model.js';
import { type HttpClient, skipReasonFor, withTimeout } from '../net/http-client.js';
import { RobotsRules, UNAVAILABLE } from './rules.js';

/** An origin's rules, or why they could not be had, in which case the crawler stays out. */
export type RobotsAnswer = { readonly rules: RobotsRules } | { readonly refusal: SkipReason };

export interface RobotsSettings {
  readonly timeout: number;
  readonly retries: number;
}

/** RFC 9309 lets a copy be used for a day. A failure is asked about again much sooner. */
const RULES_KEPT_MS = 24 * 3_600_000;
const FAILURE_KEPT_MS = 60_000;
const FIRST_RETRY_MS = 1000;

export class RobotsCache {
  readonly #answers = new Map<string, { answer: RobotsAnswer; until: number }>();
  readonly #loading = new Map<string, Promise<RobotsAnswer>>();
  readonly #limit = pLimit(16);

  constructor(
    private readonly client: HttpClient,
    private readonly settings: RobotsSettings,
    private readonly signal: AbortSignal,
  ) {}

  /** The answer for an origin, if it is at hand. */
  peek(origin: string): RobotsAnswer | undefined {
    const entry = this.#answers.get(origin);
    return entry && entry.until > Date.now() ? entry.answer : undefined;
  }

  async load(origin: string): Promise<RobotsAnswer> {
    const known = this.peek(origin) ?? this.#loading.get(origin);
    if (known) return known;
    const loading = this.#loadWithRetries(origin).finally(() => this.#loading.delete(origin));
    this.#loading.set(origin, loading);
    return loading;
  }

  /** Whether the origin's server can be reached at all, whatever it then says. */
  async answers(origin: string): Promise<boolean> {
    const answer = await this.#fetch(origin);
    return 'rules' in answer || answer.refusal.reason === 'robots';
  }

  async #loadWithRetries(origin: string): Promise<RobotsAnswer> {
    let answer = await this.#fetch(origin);
    for (let tries = 0; tries < this.settings.retries && !this.signal.aborted; tries++) {
      if ('rules' in answer || answer.refusal.reason === 'private-address') break;
      await sleep(FIRST_RETRY_MS * 2 ** Math.min(tries, 5), undefined, { signal: this.signal }).catch(() => {});
      answer = await this.#fetch(origin);
    }
    const previous = this.#answers.get(origin)?.answer;
    const until = Date.now() + ('rules' in answer ? RULES_KEPT_MS : FAILURE_KEPT_MS);
    if ('refusal' in answer && previous && 'rules' in previous) answer = previous;
    this.#answers.set(origin, { answer, until });
    return answer;
  }

  #fetch(origin: string): Promise<RobotsAnswer> {
    const url = `${origin}/robots.txt`;
    const ask = async (signal: AbortSignal): Promise<RobotsAnswer> => {
      const { status, body } = await this.client.follow(url, signal);
      if (status >= 200 && status < 300) return { rules: new RobotsRules(await wholeLines(body)) };
      body.destroy();
      if (status < 500 && status !== 429) return { rules: new RobotsRules('') };
      return { refusal: { reason: 'robots', message: `${url} ${UNAVAILABLE} (HTTP ${status}), which means stay out` } };
    };
    return this.#limit(() =>
      withTimeout(this.settings.timeout, this.signal, ask).catch((error: unknown) => {
        const { reason, message } = skipReasonFor(error);
        return {
          refusal: { reason, message: reason === 'private-address' ? message : `${message} (asking for ${url})` },
        };
      }),
    );
  }
}

/** The text up to the size limit, without a line that the limit would cut in two. */
async function wholeLines(body: AsyncIterable<Buffer>): Promise<string> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of body) {
    chunks.push(chunk);
    length += chunk.length;
    if (length > LIMITS.robotsBytes) break;
  }
  const text = decodeBuffer(Buffer.concat(chunks).subarray(0, LIMITS.robotsBytes), { defaultEncoding: 'utf-8' });
  return length > LIMITS.robotsBytes
    ? text.slice(0, Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r'), 0))
    : text;
}
