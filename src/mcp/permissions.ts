/** What an agent may ask for. A page's text can steer it, so an address that it names is not the user's own word. */

import type { Options } from '../config/options.js';
import { seedUrl } from '../config/seeds.js';
import { UsageError } from '../errors.js';
import { AddressGuard, PrivateAddressError } from '../net/address-guard.js';
import { proxiesFor, proxySettingsOf, targetOf } from '../net/proxy/settings.js';
import type { CrawlSettings } from '../workspace/remote-options.js';

/** Only the user gives these, when starting the server. */
export type Permissions = Partial<Pick<Options, 'allowPrivate' | 'ignoreRobots' | 'proxy' | 'caFile'>>;

export const reachOptionsOf = ({
  allowPrivate = false,
  ignoreRobots = false,
  proxy,
  caFile,
}: Permissions): Permissions & { publicOnly: boolean } => ({
  ...{ allowPrivate, ignoreRobots, proxy, caFile },
  publicOnly: !allowPrivate,
});

/** Gives the full URL. This is for a prompt answer: `publicOnly` is what guards each connection. */
export async function checkUrl(typed: string, { allowPrivate, proxy }: Permissions): Promise<string> {
  const url = URL.parse(seedUrl(typed) ?? '');
  if (!url) throw new UsageError(`"${typed}" is not an http or https URL. Give one such as https://example.com/`);
  if (url.username || url.password)
    throw new UsageError('a URL may not hold a user name or a password here. Leave them out');
  if (allowPrivate) return url.href;
  const guard = new AddressGuard(['public']);
  guard.checkLiteral(url.hostname);
  // A proxy looks up names itself.
  if (proxiesFor(proxySettingsOf(proxy), targetOf(url)).length) return url.href;
  await guard.resolve(url.hostname).catch((error: unknown) => {
    if (error instanceof PrivateAddressError) throw error;
  });
  return url.href;
}

/** The storage folder may hold the user's own crawls. An agent goes on only with one that it could have started. */
export function checkMayResume(
  { options, credentials, leftOut }: CrawlSettings,
  { allowPrivate, ignoreRobots, proxy, caFile }: Permissions,
): void {
  const beyond = [
    !allowPrivate && !options.publicOnly && 'may reach private addresses',
    !ignoreRobots && options.ignoreRobots && 'ignores robots.txt',
    options.allowUnsafe && 'may send writes',
    Boolean(options.overrule && String(options.overrule)) && 'overrules safety checks',
    credentials.some((key) => key !== 'proxy' || !proxy) && 'has credentials',
    leftOut.some((flag) => flag !== '--ca-file' || !caFile) && `has ${leftOut.join(', ')}`,
  ].find(Boolean);
  if (beyond) throw new UsageError(`this crawl ${beyond}, so only the user can go on with it, by "dowser resume"`);
}
