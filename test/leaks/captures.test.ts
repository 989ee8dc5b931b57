import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import Zip from 'adm-zip';
import { expect, onTestFinished, test } from 'vitest';
import { WARCParser } from 'warcio';
import { requireBrowser } from '../../dist/fetch/browser/find.js';
import { startBrowser } from '../../dist/fetch/browser/start.js';
import { openCrawl } from '../../dist/index.js';
import { crawled } from '../outputs/stored.js';
import { crawlSite, scratch } from '../rig/dowser.js';
import { anchors, anyPage, doc, js, type Route, serve, text } from '../rig/site.js';

/** Each has this mark, so that one search finds any of them, however its punctuation is encoded. */
const MARK = 'h7Qz4';
const secret = (name: string) => `${name}+${MARK}/k2W9x`;

async function exportOf(dir: string, format: 'warc' | 'wacz') {
  const [stored, path] = [openCrawl(dir), join(scratch(), `site.${format}`)];
  await stored.export(format, path).finally(() => stored.close());
  return readFileSync(path);
}

/** All that the traces, the archive and its exports hold. */
async function capturesIn(dir: string, traces: (string | undefined)[]) {
  const unzipped = (zip: Buffer) =>
    new Zip(zip)
      .getEntries()
      .map((entry) => (entry.name.endsWith('.gz') ? gunzipSync(entry.getData()) : entry.getData()));
  const archive = readdirSync(join(dir, 'archive'), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name)));
  return Object.entries({
    traces: traces.flatMap((path) => unzipped(readFileSync(join(dir, path ?? '')))).join(),
    archive: archive.join(),
    warc: String(await exportOf(dir, 'warc')),
    wacz: unzipped(await exportOf(dir, 'wacz')).join(),
  });
}

const leaksIn = (held: string) => held.match(new RegExp(`.{0,40}${MARK}`, 'g')) ?? [];

const echo: Route = ({ request }) => text(JSON.stringify(request.headers));

test("no secret of the session, the user or the site is in a trace, an archive or the archive's exports", async () => {
  const tell =
    js(`const all = [document.cookie, ...Object.values(localStorage), ...Object.values(sessionStorage)].join();
    document.body.dataset.state = all;
    console.log(all);
    fetch('/echo?' + new URLSearchParams({ all }), { method: 'POST', headers: { 'x-own': all }, body: JSON.stringify({ all }) })
      .then((response) => response.text())`);
  const keep = js(`localStorage.later = '${secret('written')}'; sessionStorage.tab = '${secret('tab')}';
    fetch('/echo', { headers: { 'x-csrf-token': '${secret('memory')}' } }).then((response) => response.text())`);
  const site = await serve({
    '/': {
      body: doc('Home', `<p>It is true that the menu is in English.</p>${anchors('/next')}${keep}${tell}`),
      headers: { 'set-cookie': `fresh=${encodeURIComponent(secret('set'))}` },
    },
    // Its script changes the address, so that the exports hold it as rendered.
    '/next': {
      body: doc('Next', `<!-- ${secret('set')} -->${tell}${js(`history.replaceState(0, '', '/moved')`)}`),
      headers: { 'set-cookie': `fresh=${secret('again')}; HttpOnly` },
    },
    '/echo': echo,
  });
  const session = join(scratch(), 'me.json');
  const cookies = Object.entries({ XSRF: secret('cookie'), seen: 'true', lang: 'English' }).map(([name, value]) => ({
    name,
    value,
    domain: '127.0.0.1',
    path: '/',
  }));
  const localStorage = [{ name: 'app', value: JSON.stringify({ user: { t: secret('stored') } }) }];
  writeFileSync(session, JSON.stringify({ cookies, origins: [{ origin: site.url(''), localStorage }] }));
  const auth = `wren:${secret('password')}`;
  const options = { session, auth, headers: { 'x-tenant': secret('header') }, trace: true, archive: true };
  const { dir, at } = await crawlSite(site, options);
  const sent = JSON.stringify(site.seen);
  for (const name of ['cookie', 'stored', 'written', 'tab', 'memory', 'header', 'again'])
    expect(sent).toContain(secret(name));
  for (const [kind, held] of await capturesIn(dir, [at('/').trace, at('/next').trace])) {
    expect(leaksIn(held), kind).toEqual([]);
    expect(held, kind).not.toContain(btoa(auth));
    for (const kept of ['It is true that the menu is in English.', 'x-own', 'lang=English'])
      expect(held, kind).toContain(kept);
  }
});

test("what a sign-in gave, and its password, are in no capture, though only the sign-in's own tab saw them", async () => {
  const form =
    '<form method=post action=/in><input name=user><input type=password name=pass><button>Sign in</button></form>';
  const store = js(`localStorage.a = '${secret('local')}'; sessionStorage.b = '${secret('tab')}'`);
  const tell = js(`document.body.dataset.state = localStorage.a + ' ' + sessionStorage.b`);
  const site = await serve({
    '/in': ({ request }) =>
      request.method === 'POST' ? { body: doc('Welcome', store), headers: { 'set-cookie': 'in=1' } } : doc('In', form),
    '/': doc('Home', `<input type=hidden value="${secret('password')}">${tell}`),
  });
  const account = { signIn: site.url('/in'), credentials: `wren:${secret('password')}` };
  const { dir, at } = await crawlSite(site, { ...account, trace: true, archive: true });
  expect(at('/').html).toContain(`${secret('local')} ${secret('tab')}`);
  for (const [kind, held] of await capturesIn(dir, [at('/').trace])) expect(leaksIn(held), kind).toEqual([]);
});

test('a scrubbed archive replays: a request that carries the token is answered, and a link to a stored id leads on', async () => {
  const id = 'c4f1a9e27b3d58f0a6e1';
  const app = js(`localStorage.recent = '${id}';
    fetch('/api?t=' + encodeURIComponent(document.querySelector('meta[name=t]').content))
      .then((response) => response.text()).then((answer) => document.body.append(answer))`);
  const { dir, site } = await crawled(
    {
      '/': {
        body: doc('Home', `<a href=/item/${id}>Item</a>${app}`, `<meta name=t content="${secret('csrf')}">`),
        headers: { 'set-cookie': `csrf=${secret('csrf')}` },
      },
      '/api': text('the answer'),
      rest: anyPage,
    },
    { render: 'auto', archive: true },
  );
  const warc = await exportOf(dir, 'warc');
  expect(leaksIn(String(warc))).toEqual([]);
  const responses = new Map<string | null, { contentType?: string; body: Buffer }>();
  for await (const record of new WARCParser([warc])) {
    const contentType = record.httpHeaders?.headers.get('content-type') ?? undefined;
    responses.set(record.warcTargetURI, { contentType, body: Buffer.from(await record.readFully(true)) });
  }
  const { context, close } = await startBrowser(await requireBrowser(), {});
  onTestFinished(close);
  await context.route('**', (route) => {
    const found = responses.get(route.request().url());
    return found ? route.fulfill(found) : route.abort();
  });
  const page = await context.newPage();
  await page.goto(site.url());
  await page.getByText('the answer').waitFor();
  await page.getByRole('link').click();
  expect(await page.innerText('h1')).toBe(`page /item/${id}`);
});
