import { unescape as unescapeUrl } from 'node:querystring';

/**
 * Whether to follow a page's refresh or script to `to`. An error page that sends its reader on stays an error, unless it
 * hands on the address that was asked for: a challenge does, and so does the 404 page that starts an app on a static host.
 */
export function followsMove(status: number, from: string, to: string): boolean {
  if (status < 400) return true;
  const [asked, target] = [new URL(from), new URL(to)];
  const handedOn = unescapeUrl(target.search + target.hash);
  if (status !== 404 && status !== 410)
    return target.pathname === asked.pathname || handedOn.includes(unescapeUrl(asked.pathname));
  const root = target.pathname.replace(/index\.html$/, '');
  const isAbove = target.origin === asked.origin && root.endsWith('/') && asked.pathname.startsWith(root);
  return isAbove && handedOn.includes(unescapeUrl(asked.pathname.slice(root.length - 1)));
}
