/** Gives a browser the address guard, the proxies and the trust of the crawl's plain HTTP. */
import type { BrowserContext } from 'playwright';
import type { SkipReason } from '../../model.js';
import { certificateHint } from '../../net/errors.js';
import { type HttpClient, skipReasonFor } from '../../net/http-client.js';
import { hasSeveralProxies } from '../../net/proxy/settings.js';
import { Relay } from '../../net/relay/relay.js';
import { TlsBridge } from '../../net/relay/tls-bridge.js';
import type { Trackers } from '../../net/trackers.js';
import type { Machine } from '../settings.js';
import { withWorkingBrowser } from './find.js';
import { signInToRelay } from './relay-password.js';
import { type ContextOptions, type StartedBrowser, startBrowser } from './start.js';

const LOOPBACK = ['127.0.0.0/8', '[::1]', 'localhost'];
/** Chromium ignores a scheme before a range of addresses. */
const HTTP_LOOPBACK = ['http://127.0.0.1', 'http://[::1]', 'http://localhost'];

export class BrowserNetwork {
  readonly #bridge?: TlsBridge;
  readonly #relay: Relay;
  #needsPassword = false;

  constructor(
    private readonly client: Pick<HttpClient, 'identity' | 'connector'>,
    private readonly trackers?: Trackers,
  ) {
    const { caCertificates, insecure } = client.identity;
    const hasOwnAuthorities = caCertificates?.length || process.env.NODE_EXTRA_CA_CERTS;
    if (hasOwnAuthorities && !insecure) this.#bridge = new TlsBridge(client.connector);
    this.#relay = new Relay(client.connector, this.#bridge, trackers);
  }

  /** Opens the relay if it is needed, and gives Chromium's flags. */
  async flags(): Promise<string[]> {
    const { identity, connector } = this.client;
    const trust = [
      ...(identity.insecure ? ['--ignore-certificate-errors'] : []),
      ...(this.#bridge ? [`--ignore-certificate-errors-spki-list=${this.#bridge.keyHash}`] : []),
    ];
    // Chromium would otherwise take a proxy from the environment or the system.
    if (!identity.proxy && !this.#bridge && !this.trackers && connector.guard.isIdle)
      return [...trust, '--proxy-server=direct://'];
    // SOCKS keeps a connection to an `http:` site open. The user's proxy must be sent such requests one by one.
    const socks = identity.proxy ? undefined : await this.#relay.openSocks();
    const server = socks ?? (await this.#relay.openHttp());
    this.#needsPassword = !socks;
    const isLoopbackDirect = !identity.proxy && identity.addressKinds.includes('loopback');
    const loopback = this.#bridge ? HTTP_LOOPBACK : LOOPBACK;
    const direct = isLoopbackDirect ? loopback : [];
    return [
      ...trust,
      `--proxy-server=${server}`,
      // Chromium sends loopback and link-local addresses round a proxy unless `<-loopback>` forbids it.
      `--proxy-bypass-list=${['<-loopback>', ...direct].join(';')}`,
      // HTTP/2 would carry all of a host's visits on one connection, and so through one proxy.
      ...(hasSeveralProxies(identity.proxy) ? ['--disable-http2'] : []),
    ];
  }

  /** Lets a browser that was started with these flags use the relay. */
  async admit(context: BrowserContext): Promise<void> {
    if (this.#needsPassword) await signInToRelay(context, this.#relay);
  }

  /** Starts a browser that connects through this network. */
  async startBrowser(
    machine: Pick<Machine, 'browser' | 'onNoSandbox'>,
    { args = [], ...options }: ContextOptions,
  ): Promise<StartedBrowser> {
    const all = { ...options, args: [...args, ...(await this.flags())] };
    const browser = await withWorkingBrowser(machine.browser, (path) => startBrowser(path, all));
    const { context } = browser;
    if (!browser.isSandboxed) machine.onNoSandbox?.();
    await this.admit(context).catch(async (error: unknown) => {
      await browser.close();
      throw error;
    });
    // Chromium keeps only a few passwords, so pages can make it forget the relay's. It is then given it again.
    let renewal: Promise<unknown> | undefined;
    this.#relay.onRefused = (): void => {
      renewal ??= Promise.allSettled([this.admit(context)]).then(() => (renewal = undefined));
    };
    return browser;
  }

  /** The reason and message for a navigation's `net::` error. */
  skipReasonFor(error: string, url: string): SkipReason {
    const cause = this.#relay.errorFor(url);
    if (cause) return skipReasonFor(cause);
    const hint = certificateHint(error);
    return { reason: error.includes('TIMED_OUT') ? 'timeout' : 'network', message: hint ? `${error}; ${hint}` : error };
  }

  /** The browser sees only that the relay gave up. */
  causeOf(error: string, url: string): string {
    const cause = URL.canParse(url) ? this.#relay.errorFor(url) : undefined;
    return cause ? skipReasonFor(cause).message : error;
  }

  close(): void {
    this.#relay.close();
  }
}
