/** Gives each request the next proxy in turn, and rests those that fail. */
import { type ProxySettings, proxiesFor, type Target } from './settings.js';

/** The proxy did not pass a request on, so another may be tried. */
export class ProxyError extends Error {
  override readonly name = 'ProxyError';

  constructor(proxy: URL, problem: string) {
    super(`the proxy ${proxy.host} ${problem}`);
  }
}

const REST_MS = 60_000;
/** A request that is given up after this long with no answer counts against its proxy. */
const SILENCE_MS = 3000;

export class ProxyRotation {
  readonly #restsUntil = new Map<string, number>();
  #turn = -1;

  constructor(
    private readonly settings: ProxySettings | undefined,
    private readonly now: () => number = Date.now,
  ) {}

  /**
   * Runs `attempt` with one proxy after another until it gives no ProxyError, or once with none if the target has none.
   * With `keepsTurn`, it starts with the proxy of the request before.
   */
  async use<T>(target: Target, attempt: (proxy?: URL) => Promise<T>, { keepsTurn = false } = {}): Promise<T> {
    const proxies = proxiesFor(this.settings, target);
    if (!proxies.length) return attempt();
    if (!keepsTurn) this.#turn++;
    const failures = new Map<string, ProxyError>();
    for (const proxy of this.#inTurn(proxies)) {
      const start = this.now();
      try {
        const result = await attempt(new URL(proxy));
        // Only another's success shows that the fault was not the site's.
        for (const failed of failures.keys()) this.#rest(failed);
        return result;
      } catch (error) {
        if (this.now() - start >= SILENCE_MS) this.#rest(proxy);
        if (!(error instanceof ProxyError)) throw error;
        failures.set(proxy, error);
      }
    }
    throw failures.values().next().value;
  }

  /** Those that rest come last. */
  #inTurn(proxies: readonly string[]): string[] {
    const isResting = (proxy: string): boolean => (this.#restsUntil.get(proxy) ?? 0) > this.now();
    const rotated = (some: string[]): string[] => [...some.splice(this.#turn % some.length), ...some];
    return [...rotated(proxies.filter((proxy) => !isResting(proxy))), ...rotated(proxies.filter(isResting))];
  }

  #rest(proxy: string): void {
    this.#restsUntil.set(proxy, this.now() + REST_MS);
  }
}
