/** Starts TLS on a connection, with a given trust. */
import { isIP, type Socket } from 'node:net';
import { createSecureContext, type TLSSocket } from 'node:tls';
import { buildConnector } from 'undici';
import { codeOf } from '../errors.js';
import { missingIssuers } from './issuers.js';

export interface Trust {
  /** Every trusted root, as PEM. */
  roots(): readonly string[];
  /** The roots are those that Node trusts anyway, so they need not be parsed again. */
  readonly isDefault?: boolean;
  readonly insecure?: boolean;
}

export type OpenSocket = () => Promise<Socket>;

const LACKS_ISSUER = ['UNABLE_TO_VERIFY_LEAF_SIGNATURE', 'UNABLE_TO_GET_ISSUER_CERT_LOCALLY'];

function handshake(connector: buildConnector.connector, httpSocket: Socket, hostname: string): Promise<TLSSocket> {
  const options = { httpSocket, hostname, servername: isIP(hostname) ? undefined : hostname };
  return new Promise((resolve, reject) => {
    connector({ ...options, protocol: 'https:', port: '' }, (error, socket) => {
      if (!error) return resolve(socket as TLSSocket);
      httpSocket.destroy();
      reject(error);
    });
  });
}

export class TlsClient {
  readonly #intermediates = new Set<string>();
  #connector?: buildConnector.connector;

  constructor(
    private readonly trust: Trust,
    private readonly download: (url: string) => Promise<Buffer>,
  ) {}

  /** `open` is called again if the server's chain has to be completed. */
  async connect(open: OpenSocket, host: string): Promise<TLSSocket> {
    try {
      return await handshake(this.#verifying(), await open(), host);
    } catch (error) {
      const found = LACKS_ISSUER.includes(codeOf(error)) ? await this.#issuersFor(open, host).catch(() => []) : [];
      if (!found.length) throw error;
      if (found.some((pem) => !this.#intermediates.has(pem))) this.#connector = undefined;
      for (const pem of found) this.#intermediates.add(pem);
      return handshake(this.#verifying(), await open(), host);
    }
  }

  #verifying(): buildConnector.connector {
    const { roots, isDefault, insecure } = this.trust;
    if (insecure) this.#connector ??= buildConnector({ rejectUnauthorized: false });
    else if (isDefault && !this.#intermediates.size) this.#connector ??= buildConnector({});
    this.#connector ??= buildConnector({
      secureContext: createSecureContext({ ca: [...roots(), ...this.#intermediates] }),
    });
    return this.#connector;
  }

  /** Nothing is sent on the unverified connection. It only shows the certificate. */
  async #issuersFor(open: OpenSocket, host: string): Promise<string[]> {
    const socket = await handshake(buildConnector({ rejectUnauthorized: false }), await open(), host);
    const leaf = socket.getPeerX509Certificate();
    socket.destroy();
    return leaf ? missingIssuers(leaf, this.trust.roots(), this.download) : [];
  }
}
