/** Gives a browser the address guard, the proxies and the trust of the crawl's plain HTTP. */
import type { SkipReason } from '../../model.js';
import { certificateHint } from '../../net/errors.js';
import { type HttpClient, skipReasonFor } from '../../net/http-client.js';
import { hasSeveralProxies } from '../../net/proxy/settings.js';
import { Relay } from '../../net/relay/relay.js';
import { TlsBridge } from '../../net/relay/tls-bridge.js';

const LOOPBACK = ['127.0.0.0/8', '[::1]', 'localhost'];
/** Chromium ignores a scheme before a range of addresses. */
const HTTP_LOOPBACK = ['http://127.0.0.1', 'http://[::1]', 'http://localhost'];

export class BrowserNetwork {
  readonly #bridge?: TlsBridge;
  readonly #relay: Relay;

  constructor(private readonly client: Pick<HttpClient, 'identity' | 'connector'>) {
    const { caCertificates, insecure } = client.identity;
    const hasOwnAuthorities = caCertificates?.length || process.env.NODE_EXTRA_CA_CERTS;
    if (hasOwnAuthorities && !insecure) this.#bridge = new TlsBridge(client.connector);
    this.#relay = new Relay(client.connector, this.#bridge);
  }

  /** Opens the relay if it is needed, and gives Chromium's flags. */
  async flags(): Promise<string[]> {
    const { identity, connector } = this.client;
    const trust = [
      ...(identity.insecure ? ['--ignore-certificate-errors'] : []),
      ...(this.#bridge ? [`--ignore-certificate-errors-spki-list=${this.#bridge.keyHash}`] : []),
    ];
    if (!identity.proxy && !this.#bridge && connector.guard.isIdle) return trust;
    const socks = `socks5://${await this.#relay.openForTunnels()}`;
    const server = identity.proxy ? `http=${await this.#relay.openForRequests()};socks=${socks}` : socks;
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

  /** The reason and message for a navigation's `net::` error. */
  skipReasonFor(error: string, url: string): SkipReason {
    const cause = this.#relay.errorFor(url);
    if (cause) return skipReasonFor(cause);
    const hint = certificateHint(error);
    return { reason: error.includes('TIMED_OUT') ? 'timeout' : 'network', message: hint ? `${error}; ${hint}` : error };
  }

  close(): void {
    this.#relay.close();
  }
}
