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

const FORM =
  '<form method="post" action="/login"><input name="user"><input name="pass" type="password"><button>Sign in</button></form>';

/** Routes that give `route`'s pages only to "ada" with the password "right". */
export const behindSignIn = (route): Record<string, Route> => ({
  '/login': async ({ request }) =>
    request.method === 'POST' && (await request.toArray()).join('') === 'user=ada&pass=right'
      ? { status: 303, headers: { location: '/', 'set-cookie': 'member=1' } }
      : doc('Sign in', FORM),
  '/robots.txt': { status: 404 },
  rest: (asked) =>
    asked.request.headers.cookie?.includes('member=1')
      ? route(asked)
      : { status: 302, headers: { location: '/login' } },
});

export async function signInAs(page, password: string, address?: string) {
  if (address) await page.getByLabel('Sign-in page').fill(address);
  await page.getByLabel('User', { exact: true }).fill('ada');
  await page.getByLabel('Password').fill(password);
}
