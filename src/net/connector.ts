/** Opens every connection of a crawl: behind the address guard, or through a proxy. */
import { setMaxListeners } from 'node:events';
import { connect, type Socket } from 'node:net';
import { rootCertificates } from 'node:tls';
import { causeOf } from '../errors.js';
import type { Address } from './address-guard.js';
import { AddressGuard, type Resolver, systemResolver } from './address-guard.js';
import { connectToAny } from './happy-eyeballs.js';
import type { Identity } from './identity.js';
import { ProxyError, ProxyRotation } from './proxy/rotation.js';
import { type Target, targetOf } from './proxy/settings.js';
import { forwards, isSocks, openTunnel } from './proxy/tunnel.js';
import { environmentCertificates } from './tls/certificates.js';
import { TlsClient } from './tls/client.js';

const CONNECT_MS = 10_000;
const SOCKS_PORT = 1080;

export class Connector {
  readonly guard: AddressGuard;
  readonly proxies: ProxyRotation;
  readonly tls: TlsClient;
  /** Trusts the public authorities alone, as the browser does. */
  readonly publicTls: TlsClient;
  readonly #sockets = new Set<Socket>();
  readonly #closing = new AbortController();

  /** `download` fetches a certificate that a server has left out. */
  constructor(
    { addressKinds, proxy, caCertificates = [], insecure }: Identity,
    download: (url: string) => Promise<Buffer>,
    resolver?: Resolver,
  ) {
    setMaxListeners(0, this.#closing.signal);
    this.guard = new AddressGuard(addressKinds, resolver);
    this.proxies = new ProxyRotation(proxy);
    const roots = (): string[] => [...rootCertificates, ...environmentCertificates(), ...caCertificates];
    this.tls = new TlsClient({ roots, insecure, isDefault: !caCertificates.length }, download);
    this.publicTls = new TlsClient({ roots: () => rootCertificates }, download);
  }

  /** A connection on which to speak to the target. If the proxy `forwards`, it ends at the proxy. */
  async open(target: Target, proxy?: URL): Promise<Socket> {
    this.guard.checkLiteral(target.host);
    if (!proxy) return this.#tcp(target, await this.guard.resolve(target.host, this.#closing.signal));
    const socket = await this.#toProxy(proxy);
    return forwards(proxy, target) ? socket : openTunnel(socket, proxy, target);
  }

  close(): void {
    this.#closing.abort(new Error('the crawl has ended'));
    for (const socket of this.#sockets) socket.destroy(new Error('the crawl has ended'));
  }

  /** The user has named the proxy, so its address is not guarded. */
  async #toProxy(proxy: URL): Promise<Socket> {
    const address = { ...targetOf(proxy), ...(isSocks(proxy) && !proxy.port && { port: SOCKS_PORT }) };
    const open = async (): Promise<Socket> =>
      this.#tcp(address, await systemResolver(address.host, this.#closing.signal));
    try {
      return await (address.scheme === 'https' ? this.tls.connect(open, address.host) : open());
    } catch (error) {
      throw new ProxyError(proxy, `cannot be reached: ${causeOf(error)}`);
    }
  }

  #tcp({ host, port }: Target, addresses: readonly Address[]): Promise<Socket> {
    const { signal } = this.#closing;
    return connectToAny(addresses, (address) => {
      const socket = connect({ host: address, port, noDelay: true });
      this.#sockets.add(socket);
      const timer = setTimeout(() => socket.destroy(new Error(`connecting to ${host}:${port} timed out`)), CONNECT_MS);
      // An error may come while the socket passes from one user to the next, who then finds it closed.
      socket.on('error', () => {}).once('connect', () => clearTimeout(timer));
      socket.once('close', () => {
        clearTimeout(timer);
        this.#sockets.delete(socket);
      });
      return signal.aborted ? socket.destroy(signal.reason) : socket;
    });
  }
}
