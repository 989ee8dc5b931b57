/**
 * Lets the browser reach hosts that only `--ca-file` or NODE_EXTRA_CA_CERTS vouch for. Chromium cannot be given an
 * authority: it can only be told to accept any chain that holds a certain key, unchecked. So Node verifies such a host,
 * and the browser's TLS ends here, at a key that is made for this run.
 */
import { createHash, generateKeyPairSync, webcrypto } from 'node:crypto';
import type { Socket } from 'node:net';
import { createSecureContext, type SecureContext, TLSSocket } from 'node:tls';
import { LRUCache } from 'lru-cache';
import type { Connector } from '../connector.js';
import { certificateHint, codeOf } from '../errors.js';
import type { Target } from '../proxy/settings.js';
import type { OpenSocket, TlsClient } from '../tls/client.js';

const KEY_TYPE = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };

/** Throws if the host could not be asked. Any other fault in the handshake is for the browser to find. */
async function trusts(tls: TlsClient, open: OpenSocket, host: string): Promise<boolean> {
  try {
    (await tls.connect(open, host)).destroy();
    return true;
  } catch (error) {
    if (certificateHint(codeOf(error))) return false;
    throw error;
  }
}

export class TlsBridge {
  readonly #keys = generateKeyPairSync('ec', { namedCurve: KEY_TYPE.namedCurve });
  readonly #publicKey = this.#keys.publicKey.export({ type: 'spki', format: 'der' });
  /** What the browser must be told to accept. */
  readonly keyHash = createHash('sha256').update(this.#publicKey).digest('base64');
  readonly #isNeeded = new LRUCache<string, Promise<boolean>>({ max: 10_000 });
  #context?: Promise<SecureContext>;

  constructor(private readonly connector: Pick<Connector, 'tls' | 'publicTls'>) {}

  /** A host with a public certificate, or with a bad one, is left to the browser's own TLS. */
  isNeededFor({ host, port }: Target, open: OpenSocket): Promise<boolean> {
    const key = `${host} ${port}`;
    const { tls, publicTls } = this.connector;
    const check = async (): Promise<boolean> => !(await trusts(publicTls, open, host)) && trusts(tls, open, host);
    const forget = (): boolean => {
      this.#isNeeded.delete(key);
      return false;
    };
    const answer = this.#isNeeded.get(key) ?? check().catch(forget);
    this.#isNeeded.set(key, answer);
    return answer;
  }

  /** Gives the decrypted side of a connection from the browser. */
  async accept(client: Socket): Promise<TLSSocket> {
    this.#context ??= this.#makeContext();
    return new TLSSocket(client, { isServer: true, secureContext: await this.#context });
  }

  async #makeContext(): Promise<SecureContext> {
    const { X509CertificateGenerator } = await import('@peculiar/x509');
    const { privateKey } = this.#keys;
    const { subtle } = webcrypto;
    const der = privateKey.export({ type: 'pkcs8', format: 'der' });
    const keys = {
      privateKey: await subtle.importKey('pkcs8', der, KEY_TYPE, false, ['sign']),
      publicKey: await subtle.importKey('spki', this.#publicKey, KEY_TYPE, true, ['verify']),
    } as CryptoKeyPair;
    const certificate = await X509CertificateGenerator.createSelfSigned({
      name: 'CN=dowser',
      keys,
      signingAlgorithm: KEY_TYPE,
    });
    return createSecureContext({ key: privateKey.export({ type: 'pkcs8', format: 'pem' }), cert: String(certificate) });
  }
}
