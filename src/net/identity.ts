/** Who the crawler is to a site, as plain JSON. */
import type { BrowserContext } from 'playwright';
import type { HeaderMap } from '../model.js';
import type { AddressKind } from './address-guard.js';
import type { ProxySettings } from './proxy/settings.js';

export type Session = Awaited<ReturnType<BrowserContext['storageState']>>;

export interface Identity {
  readonly userAgent: string;
  readonly locale: string;
  /** The user's headers and credentials, by the origin that they were given for. */
  readonly headersByOrigin: Readonly<Record<string, HeaderMap>>;
  readonly session?: Session;
  readonly proxy?: ProxySettings;
  /** Trusted beside the public authorities, as PEM. */
  readonly caCertificates?: readonly string[];
  readonly insecure?: boolean;
  /** The kinds of address that may be connected to. */
  readonly addressKinds: readonly AddressKind[];
}

export const basicAuthorization = (userAndPassword: string): string =>
  `Basic ${Buffer.from(userAndPassword).toString('base64')}`;

/** The user's headers for a URL. Those given for an http origin also hold when it moves to https. */
export function headersFor(identity: Identity, url: URL): HeaderMap | undefined {
  return identity.headersByOrigin[url.origin] ?? identity.headersByOrigin[`http://${url.host}`];
}
