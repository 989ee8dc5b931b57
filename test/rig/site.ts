// Loopback sites for tests. Each closes when its test ends.
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished } from './cleanup.js';

export interface Reply {
  status?: number;
  type?: string;
  headers?: Record<string, string>;
  body?: string | Uint8Array;
  afterMs?: number;
}

export interface Asked {
  url: URL;
  /** 1 for the first request of this path and query. */
  nth: number;
  request: IncomingMessage;
  response: ServerResponse;
}

/** A string is HTML. A function that gives nothing has answered by itself, or never will. */
export type Route =
  string | Reply | ((asked: Asked) => string | Reply | undefined | Promise<string | Reply | undefined>);

export type Site = Awaited<ReturnType<typeof serve>>;

/** Keys are paths, with or without a query. `rest` takes every other path but robots.txt and the sitemap. */
export async function serve(routes: Record<string, Route>, host = '127.0.0.1', wantedPort = 0) {
  const seen: { method: string; path: string; headers: IncomingHttpHeaders; at: number }[] = [];
  const count = (path: string) => seen.filter((each) => each.path === path).length;
  const server = createServer(async (request, response) => {
    const path = request.url ?? '/';
    seen.push({ method: request.method ?? '', path, headers: request.headers, at: Date.now() });
    const url = new URL(path, origin);
    const isSideFile = ['/robots.txt', '/sitemap.xml', '/llms.txt', '/favicon.ico'].includes(path);
    const route = routes[path] ??
      routes[url.pathname] ??
      (isSideFile ? undefined : routes.rest) ?? { status: 404, body: 'no' };
    const given = typeof route === 'function' ? await route({ url, nth: count(path), request, response }) : route;
    if (given === undefined) return;
    const reply = typeof given === 'string' ? { body: given } : given;
    if (reply.afterMs) await sleep(reply.afterMs);
    response.writeHead(reply.status ?? 200, {
      'content-type': reply.type ?? 'text/html; charset=utf-8',
      ...reply.headers,
    });
    response.end(reply.body);
  });
  await once(server.listen(wantedPort, host), 'listening');
  const { port } = server.address() as AddressInfo;
  const origin = `http://${host}:${port}`;
  onTestFinished(() => server.close().closeAllConnections());
  return {
    server,
    port,
    seen,
    count,
    url: (path = '/') => origin + path,
    /** The matching paths, in the order of their requests. */
    paths: (pattern: RegExp) => seen.map(({ path }) => path).filter((path) => pattern.test(path)),
  };
}

/** Nonsense that is the same for one seed and unlike that of any other. */
export function prose(seed: string | number, words = 60) {
  let state = [...String(seed)].reduce((hash, char) => Math.imul(hash ^ char.charCodeAt(0), 16777619), 2166136261);
  const pick = (letters: string) => {
    state = Math.imul(state, 1664525) + 1013904223;
    return letters[(state >>> 16) % letters.length];
  };
  const word = () => [1, 2, 3].map(() => `${pick('bcdghjlmnprtw')}${pick('aeiou')}`).join('');
  return Array.from({ length: words }, word).join(' ');
}

export const anchors = (...hrefs: (string | string[])[]) =>
  hrefs
    .flat()
    .map((href) => `<a href="${href}">${href}</a>`)
    .join(' ');

export const doc = (title: string, body = '', head = '') =>
  `<!doctype html><title>${title}</title>${head}<body><h1>${title}</h1><p>${prose(title)}</p>${body}`;

export const js = (code: string) => `<script>${code}</script>`;
export const anyPage = ({ url }: Pick<Asked, 'url'>) => doc(`page ${url.pathname}${url.search}`);
export const text = (body: string, afterMs = 0): Reply => ({ type: 'text/plain', body, afterMs });
export const movedTo = (location: string, status = 302): Reply => ({ status, headers: { location } });
export const numbered = (stem: string, length: number) => Array.from({ length }, (_, index) => `${stem}${index}`);

/** The shortest time between two matching requests, as the server saw them. */
export function shortestGap({ seen }: Pick<Site, 'seen'>, pattern = /^\/(p\d+)?$/) {
  const times = seen.filter(({ path }) => pattern.test(path)).map(({ at }) => at);
  return Math.min(...times.slice(1).map((at, index) => at - times[index]));
}

/** A request is logged a moment after it is sent, and that moment varies. */
export const JITTER_MS = 100;
