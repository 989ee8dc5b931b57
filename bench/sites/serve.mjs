// The benchmark's two sites: the same pages as a React Router app, and as static HTML with one harmless script.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const LATENCY_MS = 20;
const SYLLABLES = [...'bdfgklmnprstvz'].flatMap((consonant) => [...'aeiou'].map((vowel) => consonant + vowel));
const pathOf = (id) => (id ? `/page/${id}` : '/');

/** Words of a vocabulary of 5,000, a few common and most rare, the same for one seed. */
function wordsFrom(seed) {
  let state = Math.imul(seed + 1, 2654435761);
  const word = () => {
    state = Math.imul(state, 1664525) + 1013904223;
    const rank = Math.floor(5000 ** ((state >>> 8) / 2 ** 24));
    return SYLLABLES[rank % 70] + SYLLABLES[Math.floor(rank / 70) % 70] + SYLLABLES[(rank * 7) % 70];
  };
  return (count) => Array.from({ length: count }, word).join(' ');
}

/** About 1,000 words and 20 links. */
function pageOf(id, size) {
  const words = wordsFrom(id);
  const targets = Array.from({ length: 20 }, (_, index) => (20 * id + index + 1) % size);
  return {
    title: `Page ${id}: ${words(3)}`,
    paragraphs: Array.from({ length: 10 }, () => `${words(50)}. ${words(45)}.`),
    links: targets.map((target) => ({ path: pathOf(target), text: words(2) })),
  };
}

const htmlOf = ({ title, paragraphs, links }) =>
  `<!doctype html><html lang=en><title>${title}</title><main><h1>${title}</h1>${paragraphs.map((text) => `<p>${text}</p>`).join('')}
  <ul>${links.map(({ path, text }) => `<li><a href="${path}">${text}</a></li>`).join('')}</ul></main><script src="/site.js"></script>`;

async function appScript() {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL('app.jsx', import.meta.url))],
    bundle: true,
    minify: true,
    write: false,
    jsx: 'automatic',
  });
  return outputFiles[0].text;
}

/** `kind` is `app` or `static`. */
export async function serveSite(kind, size = 300) {
  const script = kind === 'app' ? await appScript() : 'document.documentElement.dataset.scripted = "yes"';
  const shell = '<!doctype html><html lang=en><title>App</title><div id="root"></div><script src="/site.js"></script>';
  const answer = (path) => {
    const [, folder, id = 0] = /^\/(?:(page|api)\/(\d+))?$/.exec(path) ?? [null, 'other'];
    if (path === '/site.js')
      return [200, { 'content-type': 'text/javascript', 'cache-control': 'max-age=3600' }, script];
    if (folder === 'other') return [404, {}, ''];
    if (folder === 'api')
      return [200, { 'content-type': 'application/json' }, JSON.stringify(pageOf(Number(id), size))];
    return [
      200,
      { 'content-type': 'text/html; charset=utf-8' },
      kind === 'app' ? shell : htmlOf(pageOf(Number(id), size)),
    ];
  };
  const server = createServer(({ url }, response) => {
    const [status, headers, body] = answer(url);
    setTimeout(() => response.writeHead(status, headers).end(body), LATENCY_MS);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    size,
    url: `http://127.0.0.1:${server.address().port}/`,
    close: () => server.close().closeAllConnections(),
    /** How many of the site's pages are among `records` with every paragraph and link. */
    countComplete(records) {
      const complete = new Set();
      for (const { url, text, links } of records) {
        const id = Number(new URL(url).pathname.slice('/page/'.length));
        const page = pageOf(id, size);
        const hasLinks = page.links.every(({ path }) => links.includes(new URL(path, url).href));
        if (hasLinks && page.paragraphs.every((paragraph) => text.includes(paragraph))) complete.add(id);
      }
      return complete.size;
    },
  };
}
