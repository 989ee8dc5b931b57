// A site for members, with a form of the test's choice.
import { text as bodyOf } from 'node:stream/consumers';
import { type Asked, anchors, doc, movedTo, numbered, type Route, serve } from '../rig/site.js';

export const PASSWORD = 'p@ss:w0rd-水獭';
export const CREDENTIALS = `wren:${PASSWORD}`;
export const PATHS = ['/', ...numbered('/p', 7)];
export const FORM = `<form action=/search><input name=q><button>Search</button></form>
  <form method=post action=/in><input name=user><input type=password name=password><button>Sign in</button></form>`;

export const signInPage = (body: string) => `<!doctype html><title>Sign in</title><h1>Sign in</h1>${body}`;

interface Rules {
  form?: string;
  pagesPerSession?: number;
  /** After this many, the password no longer works. */
  sessions?: number;
  /** What a visitor with no session gets. */
  wall?: (asked: Asked) => Route;
  refusal?: Route;
  /** More links on every page. No account may see `/staff`. */
  links?: string[];
  routes?: Record<string, Route>;
}

export async function serveMembers({ form = FORM, pagesPerSession = 99, sessions = 99, ...rules }: Rules = {}) {
  const { wall = ({ url }) => movedTo(`/in?next=${url.pathname}`), refusal, routes, links = [] } = rules;
  const pagesLeft = new Map<string, number>();
  const passwords: string[] = [];
  const site = await serve({
    '/in': async ({ request }) => {
      if (request.method === 'GET') return signInPage(form);
      const sent = new URLSearchParams(await bodyOf(request));
      if (!sent.has('password'))
        return signInPage(`<form method=post><input type=hidden name=user value=${sent.get('user')}>
          <input type=password name=password><button>登录</button></form>`);
      passwords.push(sent.get('password'));
      if (sent.get('user') !== 'wren' || sent.get('password') !== PASSWORD || pagesLeft.size >= sessions)
        return refusal ?? signInPage(`<p>That password is incorrect.</p>${form}`);
      const id = `s${pagesLeft.size}`;
      pagesLeft.set(id, pagesPerSession);
      return { status: 303, headers: { location: '/', 'set-cookie': `id=${id}; HttpOnly` } };
    },
    rest(asked) {
      const id = /id=(\w+)/.exec(asked.request.headers.cookie ?? '')?.[1];
      if (!(pagesLeft.get(id) > 0) || asked.url.pathname.startsWith('/staff')) return wall(asked) as string;
      pagesLeft.set(id, pagesLeft.get(id) - 1);
      return doc(`members ${asked.url.pathname}`, anchors(PATHS, '/logout', links));
    },
    ...routes,
  });
  return { ...site, passwords, account: { signIn: site.url('/in'), credentials: CREDENTIALS } };
}
