import { anchors, anyPage, doc, numbered, type Route, serve } from '../rig/site.js';
import { eventually } from './client.js';

/** Options with which a crawl visits one page at a time, in the order of their links. */
export const IN_TURN = { hostConcurrency: 1, strategy: 'bfs' };

/** A home page, and `/p0` and on. */
export const flatSite = (length: number, routes: Record<string, Route> = {}) =>
  serve({ '/': doc('home', anchors(numbered('/p', length))), rest: anyPage, ...routes });

/** A site of seven pages, which answers for /p3 only once it has been released. */
export async function heldSite() {
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  const site = await flatSite(6, { '/p3': (asked) => released.then(() => anyPage(asked)) });
  return { ...site, release, isReached: () => eventually(() => site.count('/p3')) };
}
