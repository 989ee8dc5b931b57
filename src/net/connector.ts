/** Opens every connection of a crawl: behind the address guard, or through a proxy. */
import { once } from 'node:events';
import { connect, type LookupFunction, type Socket } from 'node:net';
import { rootCertificates } from 'node:tls';
import { causeOf } from '../errors.js';
import { AddressGuard, type Resolver } from './address-guard.js';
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
  #isClosed = false;

  /** `download` fetches a certificate that a server has left out. */
  constructor(
    { addressKinds, proxy, caCertificates = [], insecure }: Identity,
    download: (url: string) => Promise<Buffer>,
    resolver?: Resolver,
  ) {
    this.guard = new AddressGuard(addressKinds, resolver);
    this.proxies = new ProxyRotation(proxy);
    const roots = (): string[] => [...rootCertificates, ...environmentCertificates(), ...caCertificates];
    this.tls = new TlsClient({ roots, insecure, isDefault: !caCertificates.length }, download);
    this.publicTls = new TlsClient({ roots: () => rootCertificates }, download);
  }

  /** A connection on which to speak to the target. If the proxy `forwards`, it ends at the proxy. */
  async open(target: Target, proxy?: URL): Promise<Socket> {
    this.guard.checkLiteral(target.host);
    if (!proxy) return this.#tcp(target, this.guard.lookup);
    const socket = await this.#toProxy(proxy);
    return forwards(proxy, target) ? socket : openTunnel(socket, proxy, target);
  }

  close(): void {
    this.#isClosed = true;
    for (const socket of this.#sockets) socket.destroy(new Error('the crawl has ended'));
  }

  /** The user has named the proxy, so its address is not guarded. */
  async #toProxy(proxy: URL): Promise<Socket> {
    const address = { ...targetOf(proxy), ...(isSocks(proxy) && !proxy.port && { port: SOCKS_PORT }) };
    const open = (): Promise<Socket> => this.#tcp(address);
    try {
      return await (address.scheme === 'https' ? this.tls.connect(open, address.host) : open());
    } catch (error) {
      throw new ProxyError(proxy, `cannot be reached: ${causeOf(error)}`);
    }
  }

  async #tcp({ host, port }: Target, lookup?: LookupFunction): Promise<Socket> {
    if (this.#isClosed) throw new Error('the crawl has ended');
    const socket = connect({ host, port, lookup, autoSelectFamily: true, noDelay: true });
    this.#sockets.add(socket);
    // An error may come while the socket passes from one user to the next, who then finds it closed.
    socket.on('error', () => {}).once('close', () => this.#sockets.delete(socket));
    const timer = setTimeout(() => socket.destroy(new Error(`connecting to ${host}:${port} timed out`)), CONNECT_MS);
    await once(socket, 'connect').finally(() => clearTimeout(timer));
    return socket;
  }
}
