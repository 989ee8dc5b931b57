import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { scratch, startCommand } from '../rig/dowser.js';
import { isRunning } from '../rig/processes.js';
import { anchors, anyPage, doc, numbered, type Route, serve } from '../rig/site.js';
import { openDashboard } from './client.js';
import { heldSite, IN_TURN } from './sites.js';

async function dashboardOn(storage = scratch(), ...flags: string[]) {
  const dashboard = await openDashboard(storage, ...flags);
  onTestFinished(() => dashboard.close());
  return dashboard;
}

test('queues what is over the limit, and a crash touches no other crawl', async () => {
  const ui = await dashboardOn();
  const sites = [await heldSite(), await heldSite(), await heldSite()];
  const [killed, other, queued] = [
    await ui.start(sites[0].url(), IN_TURN),
    await ui.start(sites[1].url()),
    await ui.start(sites[2].url(), { maxPages: 2, ...IN_TURN }),
  ];
  await Promise.all([sites[0].isReached(), sites[1].isReached()]);
  expect(await ui.get(queued)).toMatchObject({ phase: 'queued', queuePosition: 1 });
  expect(sites[2].seen).toEqual([]);

  process.kill((await ui.get(killed)).pid, 'SIGKILL');
  expect((await ui.reaches(killed, 'killed')).error).toContain('SIGKILL');
  expect((await ui.reaches(queued, 'max-pages')).states.done).toBe(2);
  for (const site of sites) site.release();
  expect((await ui.reaches(other, 'complete')).states.done).toBe(7);

  await ui.call('POST', `${killed}/resume`);
  await ui.call('POST', `${queued}/resume`, { maxPages: 5 });
  expect((await ui.reaches(killed, 'complete')).states.done).toBe(7);
  expect(sites[0].count('/p1')).toBe(1);
  expect((await ui.reaches(queued, 'max-pages')).states.done).toBe(5);
});

test.each(['SIGTERM', 'SIGKILL'] as const)(
  'after %s, running and queued crawls go on and a paused one stays',
  async (signal) => {
    const storage = scratch();
    const [first, second] = [await heldSite(), await heldSite()];
    const before = await dashboardOn(storage, '--max-running', '1');
    const running = await before.start(first.url(), IN_TURN);
    const queued = await before.start(second.url());
    const paused = await before.start(second.url('/never'));
    await before.call('POST', `${paused}/pause`);
    await first.isReached();
    await before.close(signal);

    first.release();
    second.release();
    const after = await dashboardOn(storage);
    expect((await after.reaches(running, 'complete')).states.done).toBe(7);
    expect((await after.reaches(queued, 'complete')).states.done).toBe(7);
    expect(first.count('/p1')).toBe(1);
    expect((await after.get(paused)).phase).toBe('paused');
    expect(second.count('/never')).toBe(0);
  },
);

test('pausing lets the page in flight finish, and stopping puts it back', async () => {
  const ui = await dashboardOn();
  const [gentle, abrupt] = [await heldSite(), await heldSite()];
  const [paused, stopped] = [await ui.start(gentle.url(), IN_TURN), await ui.start(abrupt.url(), IN_TURN)];
  await Promise.all([gentle.isReached(), abrupt.isReached()]);
  expect((await ui.call('POST', `${paused}/resume`)).status).toBe(409);
  expect((await ui.call('POST', `${paused}/pause`)).body.phase).toBe('pausing');
  await ui.call('POST', `${stopped}/stop`);
  expect((await ui.reaches(stopped, 'interrupted')).states).toMatchObject({ done: 4, waiting: 3, processing: 0 });
  gentle.release();
  expect((await ui.reaches(paused, 'paused')).states).toMatchObject({ done: 5, waiting: 2, processing: 0 });
});

test('two crawls of one host together stay within its delay', async () => {
  const folder = (name: string) => doc(name, anchors(numbered(`/${name}/p`, 7)));
  const site = await serve({ '/a/': folder('a'), '/b/': folder('b'), rest: anyPage });
  const ui = await dashboardOn();
  const crawls = [
    await ui.start(site.url('/a/'), { delay: '200ms' }),
    await ui.start(site.url('/b/'), { delay: '200ms' }),
  ];
  for (const crawl of crawls) await ui.reaches(crawl, 'complete');
  const pages = site.seen.filter(({ path }) => /^\/[ab]\//.test(path));
  expect(pages.map(({ path }) => path[1]).join('')).toMatch(/a.*b.*a|b.*a.*b/);
  // The server stamps a request a little after it was sent, so one gap may be short where its neighbour is long.
  const pairs = pages.slice(2).map(({ at }, index) => at - pages[index].at);
  expect(pairs).toHaveLength(14);
  expect(Math.min(...pairs)).toBeGreaterThan(300);
});

test("lists the command line's crawl, leaves it alone, and keeps off its host until it ends", async () => {
  const storage = scratch();
  const site = await heldSite();
  startCommand(['crawl', site.url(), '--out', join(storage, '命令 行'), '--render', 'never', '--delay', 0]);
  const ui = await dashboardOn(storage);
  await site.isReached();
  const external = `/crawls/${encodeURIComponent('命令 行')}`;
  expect((await ui.get('/crawls')).crawls).toMatchObject([{ id: '命令 行', phase: 'running', isExternal: true }]);
  expect((await ui.call('POST', `${external}/stop`)).status).toBe(409);
  expect((await ui.call('DELETE', external)).status).toBe(409);
  const own = await ui.start(site.url('/other'));
  expect(await ui.get(own)).toMatchObject({ phase: 'queued', waitsFor: '命令 行' });
  site.release();
  await ui.reaches(own, 'complete');
  expect((await ui.get(external)).states.done).toBe(7);
});

test('retries the chosen failure alone, and a recrawl tells what changed', async () => {
  const failsOnce: Route = (asked) => (asked.nth === 1 ? { status: 500, body: 'down' } : anyPage(asked));
  const site = await serve({
    '/': doc('home', anchors('/one', '/two', '/news')),
    '/news': ({ nth }) => doc('news', `<p>edition ${nth}</p>`),
    rest: failsOnce,
  });
  const ui = await dashboardOn();
  const crawl = await ui.start(site.url(), { retries: 0 });
  await ui.reaches(crawl, 'complete');
  expect((await ui.call('POST', `${crawl}/retry`, { url: site.url('/news') })).status).toBe(404);
  await ui.call('POST', `${crawl}/retry`, { url: site.url('/one') });
  expect((await ui.reaches(crawl, 'complete')).states).toMatchObject({ done: 3, failed: 1 });
  expect(site.count('/two')).toBe(1);

  await ui.call('POST', `${crawl}/recrawl`);
  expect((await ui.reaches(crawl, 'complete')).recrawls).toBe(1);
  expect((await ui.get(`${crawl}/changes`)).changes).toContainEqual(
    expect.objectContaining({ kind: 'changed', url: site.url('/news'), diff: expect.stringContaining('+edition 2') }),
  );
});

test('a crawl whose folder is removed stops fetching, and frees its place', async () => {
  const ui = await dashboardOn(scratch(), '--max-running', '1');
  const site = await heldSite();
  const [removed, queued] = [await ui.start(site.url(), IN_TURN), await ui.start(site.url('/other'))];
  await site.isReached();
  const { id, pid } = await ui.get(removed);
  rmSync(join(ui.storage, id), { recursive: true });
  await ui.reaches(queued, 'complete');
  expect([isRunning(pid), site.count('/p4'), existsSync(join(ui.storage, id))]).toEqual([false, 0, false]);
});
