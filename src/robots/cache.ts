/** Fetches robots.txt once for each origin, and says what it means for a URL. */
import { decodeBuffer } from 'encoding-sniffer';
import pLimit from 'p-limit';
import { type Clock, systemClock } from '../clock.js';
import { LIMITS } from '../limits.js';
import type { SkipReason } from '../model.js';
import { type HttpClient, skipReasonFor, withTimeout } from '../net/http-client.js';
import { backOffMs, retryAfterMs } from '../net/retries.js';
import { RobotsRules } from './rules.js';

/** Why an origin's rules could not be had. Until they can, the crawler stays out. */
export interface RobotsFailure extends SkipReason {
  /** DNS says that there is no such name. */
  readonly isUnknownHost?: boolean;
  /** From Retry-After. */
  readonly notBefore?: number;
}

export type RobotsAnswer = { readonly rules: RobotsRules } | { readonly failure: RobotsFailure };

export interface RobotsSettings {
  readonly timeout: number;
  readonly retries: number;
}

/** RFC 9309 lets a copy be used for a day. A failure is asked about again much sooner. */
const RULES_KEPT_MS = 24 * 3_600_000;
const FAILURE_KEPT_MS = 60_000;

/** Why a URL may not be asked for, if it may not. */
export function robotsRefusal(answer: RobotsAnswer, href: string): SkipReason | undefined {
  if ('failure' in answer) return answer.failure;
  const line = answer.rules.forbiddenBy(href);
  return line ? { reason: 'robots', message: `robots.txt forbids it, ${line}` } : undefined;
}

export class RobotsCache {
  readonly #answers = new Map<string, { answer: RobotsAnswer; until: number }>();
  readonly #loading = new Map<string, Promise<RobotsAnswer>>();
  readonly #limit = pLimit(16);

  constructor(
    private readonly client: Pick<HttpClient, 'follow'>,
    private readonly settings: RobotsSettings,
    private readonly signal: AbortSignal,
    private readonly clock: Clock = systemClock,
  ) {}

  /** The answer for an origin, if it is at hand. */
  peek(origin: string): RobotsAnswer | undefined {
    const entry = this.#answers.get(origin);
    return entry && entry.until > this.clock.now() ? entry.answer : undefined;
  }

  async load(origin: string): Promise<RobotsAnswer> {
    return this.peek(origin) ?? this.#loadOnce(origin, this.settings.retries);
  }

  /** Asks once more, whatever is at hand. */
  reload(origin: string): Promise<RobotsAnswer> {
    return this.#loadOnce(origin, 0);
  }

  #loadOnce(origin: string, retries: number): Promise<RobotsAnswer> {
    const loading =
      this.#loading.get(origin) ?? this.#loadWithRetries(origin, retries).finally(() => this.#loading.delete(origin));
    this.#loading.set(origin, loading);
    return loading;
  }

  async #loadWithRetries(origin: string, retries: number): Promise<RobotsAnswer> {
    const { clock, signal } = this;
    const previous = this.#answers.get(origin)?.answer;
    const fetchAfter = async (earlier: RobotsAnswer | undefined, leastMs: number): Promise<RobotsAnswer> => {
      const { notBefore = 0 } = earlier && 'failure' in earlier ? earlier.failure : {};
      await clock.sleep(Math.max(leastMs, notBefore - clock.now()), signal);
      return this.#fetch(origin);
    };
    let answer = await fetchAfter(previous, 0);
    for (let failures = 0; failures < retries && !signal.aborted; failures++) {
      if ('rules' in answer || answer.failure.reason === 'private-address') break;
      answer = await fetchAfter(answer, backOffMs(failures));
    }
    const until = clock.now() + ('rules' in answer ? RULES_KEPT_MS : FAILURE_KEPT_MS);
    if ('failure' in answer && previous && 'rules' in previous) answer = previous;
    this.#answers.set(origin, { answer, until });
    return answer;
  }

  #fetch(origin: string): Promise<RobotsAnswer> {
    const url = `${origin}/robots.txt`;
    const ask = async (signal: AbortSignal): Promise<RobotsAnswer> => {
      const { status, headers, body } = await this.client.follow(url, signal);
      if (status >= 200 && status < 300) return { rules: new RobotsRules(await wholeLines(body)) };
      body.destroy();
      if (status < 500 && status !== 429) return { rules: new RobotsRules('') };
      const now = this.clock.now();
      const message = `${url} is unavailable (HTTP ${status}), which means stay out`;
      return {
        failure: { reason: 'http-error', message, notBefore: now + (retryAfterMs(headers['retry-after'], now) ?? 0) },
      };
    };
    return this.#limit(() =>
      withTimeout(this.settings.timeout, this.signal, ask).catch((error: unknown): RobotsAnswer => {
        const { reason, message } = skipReasonFor(error);
        const isUnknownHost = (error as NodeJS.ErrnoException).code === 'ENOTFOUND';
        const explained = reason === 'private-address' ? message : `${message} (asking for ${url})`;
        return { failure: { reason, message: explained, isUnknownHost } };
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
