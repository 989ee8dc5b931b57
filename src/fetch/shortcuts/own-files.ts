/** Fetches the files that a page's scripts would read, as the browser would, so that they can be judged with the page. */

import { matchesAny } from '../../config/rules.js';
import { readBody, withTimeout } from '../../net/http-client.js';
import type { HttpOptions } from '../http/load.js';
import { type Files, fileText, MAX_FILE_CHARS } from './learning/inputs.js';

/** A page with more new files than this has new scripts. */
const MAX_FILES = 3;

export async function fetchOwnFiles(pageUrl: string, addresses: readonly string[], http: HttpOptions): Promise<Files> {
  const { client, settings, signal } = http;
  const read = async (address: string): Promise<string | undefined> => {
    if (addresses.length > MAX_FILES || URL.parse(address)?.origin !== new URL(pageUrl).origin) return undefined;
    if (matchesAny(settings.block, address)) return undefined;
    return withTimeout(settings.timeout, signal, async (timed) => {
      const { status, body } = await client.get(address, timed, { accept: '*/*', referer: pageUrl });
      try {
        return fileText(status, (await readBody(body, MAX_FILE_CHARS)).toString());
      } finally {
        body.destroy();
      }
    }).catch(() => undefined);
  };
  return new Map(await Promise.all(addresses.map(async (address) => [address, await read(address)] as const)));
}
