// A made-up site of any size. Each page has words of its own, a menu, and links to new pages and to known ones.
import { once } from 'node:events';
import { createServer } from 'node:http';

const VOCABULARY = 20_000;
const CHILDREN = 20;
const SYLLABLES = [...'bdfgklmnprstv'].flatMap((first) => [...'aeiou'].map((second) => first + second));

export const pathOf = (page) => (page ? `/section-${page % 20}/page-${page}` : '/');

export function wordOf(rank) {
  const { length } = SYLLABLES;
  return [rank, rank / length, rank / length ** 2].map((place) => SYLLABLES[Math.floor(place) % length]).join('');
}

function htmlOf(page, pages) {
  let state = Math.imul(page + 1, 2654435761);
  const random = () => {
    state = Math.imul(state, 1664525) + 1013904223;
    return (state >>> 0) / 2 ** 32;
  };
  const times = (length, make) => Array.from({ length }, (_, index) => make(index)).join(' ');
  // As in a language, a word is about as frequent as the inverse of its rank.
  const words = (count) => times(count, () => wordOf(Math.floor(VOCABULARY ** random())));
  const link = (to, text = words(3)) => (to < pages ? `<li><a href="${pathOf(to)}">${text}</a></li>` : '');
  return `<!doctype html><html lang="en"><title>${words(5)}</title>
    <nav><ul>${times(20, (index) => link(index, wordOf(index)))}</ul></nav>
    <main><h1>${words(5)}</h1>${times(10, () => `<p>${words(60)}</p>`)}
    <ul>${times(CHILDREN, (index) => link(page * CHILDREN + index + 1))}</ul>
    <ul>${times(20, () => link(Math.floor(random() * pages)))}</ul></main>
    <style>${times(400, (index) => `.rule-${index} { margin: ${index}px; padding: 0 }`)}</style>`;
}

export async function serveSite({ pages, latencyMs = 0 }) {
  const server = createServer(({ url }, response) => {
    const page = url === '/' ? 0 : Number(/page-(\d+)$/.exec(url)?.[1]);
    if (!(page < pages)) return void response.writeHead(404).end();
    setTimeout(() => response.writeHead(200, { 'content-type': 'text/html' }).end(htmlOf(page, pages)), latencyMs);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { origin: `http://127.0.0.1:${server.address().port}`, close: () => server.close().closeAllConnections() };
}
