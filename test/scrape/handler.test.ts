// The library's onPage.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openCrawl, type PageHandler } from '../../dist/index.js';
import { crawlSite, scratch } from '../rig/dowser.js';
import { anchors, anyPage, doc, JITTER_MS, numbered, serve, shortestGap } from '../rig/site.js';

test('a handler pushes items, and what it enqueues gets its data, whether or not it was known', async () => {
  const site = await serve({
    '/': doc('home', anchors('/early', '/list', '/bad', '/empty')),
    '/list': doc('list', anchors('/linked')),
    '/empty': '<script>window.state = 7</script>',
    rest: anyPage,
  });
  const onPage: PageHandler = async (page, { url, depth, data, pushData, enqueue }) => {
    if (data) await pushData([{ depth, from: data.from }, { 名: await page.title() }]);
    if (url.endsWith('/empty')) await pushData({ state: await page.evaluate('state') });
    if (url.endsWith('/bad')) void pushData('text' as never);
    if (!url.endsWith('/list')) return;
    await enqueue(['/early', 'linked', '/unlinked', 'http://localhost:1/'], { data: { from: 'list' } });
    await enqueue('/unlinked', { data: { from: 'later' } });
    await enqueue(new URL('/plain', url));
  };
  const filterLink = ({ url }) => !url.endsWith('/linked');
  const { at } = await crawlSite(site, { onPage, filterLink, strategy: 'bfs', concurrency: 1, retries: 0 });
  for (const [path, depth] of Object.entries({ '/early': 1, '/linked': 2, '/unlinked': 2 }))
    expect(at(path).items).toEqual([{ depth, from: 'list' }, { 名: `page ${path}` }]);
  expect(at('/plain')).toMatchObject({ state: 'done', parent: site.url('/list') });
  expect(at('/empty').items).toEqual([{ state: 7 }]);
  expect(at('http://localhost:1/').reason).toBe('out-of-scope');
  expect(at('/bad').message).toBe('onPage threw: pushData takes objects, but got "text"');
});

test("a handler's forms and navigations work, at the host's pace", async () => {
  const site = await serve({
    '/': doc('home', anchors('/p1', '/p2', '/p3')),
    '/p1': doc('form', '<form method=post action=/p7><button>Send</button></form>'),
    '/p7': ({ request }) => doc(`sent by ${request.method}`, anchors('/p4')),
    rest: anyPage,
  });
  const onPage: PageHandler = async (page, { url, pushData }) => {
    if (url.endsWith('/p1')) await Promise.all([page.waitForURL('**/p7'), page.click('button')]);
    if (url.endsWith('/p2')) for (const path of ['/p8', '/p9']) await page.goto(site.url(path));
    await pushData({ title: await page.title() });
  };
  const { at, saved } = await crawlSite(site, { onPage, delay: 300 });
  expect(saved).toEqual(['/', '/p1', '/p2', '/p3', '/p4']);
  expect(at('/p1')).toMatchObject({ title: 'form', items: [{ title: 'sent by POST' }] });
  expect(at('/p2')).toMatchObject({ title: 'page /p2', items: [{ title: 'page /p9' }] });
  expect(site.count('/p7')).toBe(1);
  expect(shortestGap(site)).toBeGreaterThan(300 - JITTER_MS);
});

test('a kill neither loses nor repeats what was pushed or enqueued', async () => {
  const site = await serve({ rest: anyPage });
  const out = join(scratch(), 'crawl');
  const program = `import { crawl, resume } from '${new URL('../../dist/index.js', import.meta.url)}';
    async function onPage(page, { data: n = 0, pushData, enqueue }) {
      await pushData({ n });
      if (n < 5) await enqueue('/p' + n, { data: n + 1 });
      if (n === 3 && process.argv[1] === 'first') await fetch('${site.url('/pushed')}').then(() => page.waitForEvent('close'));
    }
    const out = ${JSON.stringify(out)};
    await (process.argv[1] === 'first' ? crawl({ seeds: ['${site.url()}'], out, delay: 0, onPage }) : resume(out, { onPage })).finished;`;
  const run = (which: string) => {
    const child = spawn(process.execPath, ['--input-type=module', '-e', program, which], { stdio: 'inherit' });
    onTestFinished(() => void child.kill('SIGKILL'));
    return child;
  };
  const first = run('first');
  await vi.waitUntil(() => site.count('/pushed'), { timeout: 60_000 });
  first.kill('SIGKILL');
  await once(first, 'exit');
  expect(await once(run('second'), 'exit')).toEqual([0, null]);
  const stored = openCrawl(out);
  onTestFinished(() => stored.close());
  expect([...stored.items()].map(({ n }) => `n${n}`)).toEqual(numbered('n', 6));
});
