// Replays WACZ exports of a small app in ReplayWeb.page, which is fetched with `npm pack` unless its folder is named.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { crawl, openCrawl } from '../dist/index.js';
import { openInPlayer } from './player.mjs';

const PLAYER = 'replaywebpage@2.5.3';
const MOVES = {
  refreshes: 'Ladles are deep',
  script: 'Spoons are small',
  moved: 'Forks are sharp',
  pushes: 'Knives cut',
};
const APP = `(onhashchange = async () => (app.innerHTML = await (await fetch('/view?' + location.hash.slice(2))).text()))()`;
const html = (body) => ['text/html; charset=utf-8', `<!doctype html><title>Shop</title>${body}`];
const image = (width) => ['image/svg+xml', `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="9"/>`];
const ROUTES = {
  '/': html(`<main id=app></main><script>${APP}</script>`),
  '/view': html(
    `Welcome in <a href="#/pots">pots</a> ${Object.keys(MOVES).map((name) => `<a href=/${name}>${name}</a>`)}`,
  ),
  '/view?pots': html('锅很重 <img srcset="/1x.svg 1x, /2x.svg 2x">'),
  '/1x.svg': image(10),
  '/2x.svg': image(20),
  '/refreshes': html('<meta http-equiv=refresh content="0; url=/ladles">'),
  '/script': html('<script>location.replace("/spoons")</script>'),
  '/pushes': html(`<p>${MOVES.pushes}<script>history.replaceState(null, '', '/knives')</script>`),
  '/ladles': html(MOVES.refreshes),
  '/spoons': html(MOVES.script),
  '/forks': html(MOVES.moved),
};

function fetchPlayer(cwd) {
  const packed = execFileSync('npm', ['pack', '--silent', PLAYER], { cwd, encoding: 'utf8' }).trim();
  execFileSync('tar', ['xzf', packed], { cwd });
  return join(cwd, 'package');
}

/** Gives the address of the site, which is closed by then. */
async function exportSite(dir, name, archive) {
  const server = createServer(({ url }, response) => {
    const [type, body] = ROUTES[url.replace(/\?$/, '')] ?? [];
    if (url === '/moved') response.writeHead(302, { location: '/forks' }).end();
    else response.writeHead(body ? 200 : 404, { 'content-type': type ?? 'text/plain' }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}/`;
  const out = join(dir, `crawl-${name}`);
  await crawl({ seeds: [url], out, delay: 0, archive, render: 'always', explore: false }).finished;
  server.close().closeAllConnections();
  const stored = openCrawl(out);
  await stored.export('wacz', join(dir, name));
  stored.close();
  return url;
}

async function check(player, url, archive) {
  assert.equal(player.pages.length, 6);
  for (const page of player.pages) {
    await player.open(page);
    await player.shows(page.text.slice(0, 4));
  }
  for (const [link, text] of Object.entries({ ...MOVES, pots: '锅很重' })) {
    await player.open({ url });
    await (await player.shows('Welcome in')).getByRole('link', { name: link }).click();
    const frame = await player.shows(text);
    if (archive && link === 'pots')
      await frame.waitForFunction(() => document.images[0].naturalHeight, 0, { timeout: 5000 });
  }
}

const dir = mkdtempSync(join(tmpdir(), 'dowser-replay-'));
try {
  const playerDir = process.argv[2] ?? fetchPlayer(dir);
  for (const [name, archive] of Object.entries({ 'archived.wacz': true, 'rendered.wacz': false })) {
    const url = await exportSite(dir, name, archive);
    const player = await openInPlayer(playerDir, dir, name);
    await check(player, url, archive).finally(player.close);
    console.log(`${name}: every page replays, and every link leads on`);
  }
} finally {
  rmSync(dir, { recursive: true });
}
