/**
 * What a page loaded, as `--archive` keeps it: a JSON list of exchanges for each page, and each distinct body once,
 * under its SHA-256, since most pages of a site load the same scripts and styles.
 */
import type { HeaderMap } from '../model.js';

/** A request and its response, without credentials. */
export interface Exchange<Body = Uint8Array> {
  readonly url: string;
  readonly at: number;
  readonly method: string;
  readonly sent?: { readonly contentType?: string; readonly text: string };
  readonly status: number;
  readonly headers: HeaderMap;
  /** Decompressed. */
  readonly body: Body;
}

export const bodyPath = (sha256: string): string => `archive/bodies/${sha256.slice(0, 2)}/${sha256}`;

/** Exchanges as the `archive` attachment of a capture. */
export function packExchanges(exchanges: readonly Exchange[]): Uint8Array {
  const packed = exchanges.map((each) => ({ ...each, body: Buffer.from(each.body).toString('base64') }));
  return Buffer.from(JSON.stringify(packed));
}

export function unpackExchanges(attachment: Uint8Array): Exchange[] {
  const packed: Exchange<string>[] = JSON.parse(new TextDecoder().decode(attachment));
  return packed.map((each) => ({ ...each, body: Buffer.from(each.body, 'base64') }));
}
