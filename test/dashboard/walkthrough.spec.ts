// One crawl, from the form to its export. Each test goes on from the one before.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect } from '@playwright/test';
import { testWithSharedDashboard } from './fixtures.js';
import { button, openTab, phase } from './locators.js';

const HOSTILE_TITLE = `<img src=/leak onerror="window.wasRun=1"><script>window.wasRun=1</script>`;
const BIRDS = 'heron dipper curlew raven puffin gannet bittern plover'.split(' ');

const html = (title: string, body: string) => `<!doctype html><meta charset=utf-8><title>${title}</title>${body}`;
const link = (path: string) => `<a href="${path}">${path}</a> `;
const hostile = (origin: string) =>
  html(
    HOSTILE_TITLE,
    `<h1>Hostile page</h1><p id=mark>not run</p><a href="${origin}/zh">a link</a>
    <script>if (top !== self || location.origin !== '${origin}') { mark.textContent = 'was run'; top.wasRun = 1 }</script>
    <img src="${origin}/leak-image" onerror="if (top !== self) mark.textContent = 'was run'">
    <link rel=stylesheet href="${origin}/leak-sheet"><style>h1 { background: url(${origin}/leak-background) }</style>`,
  );

const asked: string[] = [];
let release = () => {};
const released = new Promise<void>((resolve) => (release = resolve));
let isRepaired = false;
const server = createServer(async ({ url = '' }, response) => {
  asked.push(url);
  const bird = BIRDS.find((name) => url === `/birds/${name}`);
  if (bird === 'curlew') await released;
  const pages: Record<string, string> = {
    '/': html('Home', ['/hostile', '/broken', '/zh', ...BIRDS.map((name) => `/birds/${name}`)].map(link).join('')),
    '/hostile': hostile(site),
    '/zh': html('水獭的家', '<p>水獭生活在河流和湖泊附近，以鱼为食。</p>'),
    '/broken': html('Broken', `<h1>Out of order</h1><script>console.error('no database'); fetch('/data')</script>`),
    [`/birds/${bird}`]: html(
      `The ${bird}`,
      `<p>${[...`${bird}`].map((letter) => `${bird}${letter}`).join(' ')} ${bird} nests here.</p>`,
    ),
  };
  const status = url === '/broken' && !isRepaired ? 500 : pages[url] ? 200 : 404;
  response.writeHead(status, { 'content-type': 'text/html' }).end(pages[url]);
});

const test = testWithSharedDashboard();
test.describe.configure({ mode: 'serial' });

let site: string;
let crawl: string;

test.beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  site = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
});
test.afterAll(() => server.close().closeAllConnections());

test('the form shows an error beside its field, and the same crawl as a command', async ({ page, ui }) => {
  await page.goto('/');
  await expect(page.getByText('No crawls yet')).toBeVisible();
  await page.getByRole('link', { name: 'Start a crawl' }).click();
  await page.getByLabel('URL', { exact: true }).fill(`${site}/?a=1&b=it's`);
  const pace = page.locator('summary', { hasText: 'Pace' });
  await pace.click();
  await page.getByLabel('Delay').fill('soon');
  await pace.click();
  await button(page, 'Start the crawl').click();
  await expect(page.getByLabel('Delay')).toBeFocused();
  await expect(page.getByLabel('Delay')).toHaveAccessibleDescription(/Expected a duration.*"soon"/);

  await page.getByLabel('Delay').fill('2s');
  const words = execFileSync('sh', ['-c', `printf '%s\\n' ${await page.locator('code').textContent()}`]);
  expect(String(words).trim().split('\n')).toEqual([
    'dowser',
    'crawl',
    `${site}/?a=1&b=it's`,
    '--delay',
    '2s',
    '--out',
    expect.stringContaining(ui.storage),
  ]);
});

test('starts a crawl, watches it, pauses it and resumes it', async ({ page }) => {
  await page.goto('/new');
  await page.getByRole('radio', { name: /on a topic/ }).check();
  for (const group of ['Order', 'Pace', 'Rendering', 'Captures'])
    await page.locator('summary', { hasText: new RegExp(`^${group}`) }).press('Enter');
  await page.getByLabel('Order of visits').selectOption('bfs');
  await page.getByLabel('Screenshot', { exact: true }).selectOption('viewport');
  await page.getByLabel('Do not scroll or click').check();
  const typed = { Topic: 'herons', 'Pages at once on a host': '1', Delay: '20ms', Retries: '0', URL: site };
  for (const [label, value] of Object.entries(typed)) await page.getByLabel(label, { exact: true }).fill(value);
  await page.keyboard.press('Enter');

  await expect(phase(page)).toHaveText('Running');
  crawl = new URL(page.url()).pathname;
  await expect.poll(() => asked).toContain('/birds/curlew');
  await expect(page.getByRole('link', { name: 'Done 5' })).toBeVisible();
  await expect(page.getByRole('table', { name: 'Log' })).toContainText('/birds/dipper');
  await expect(page.getByRole('table', { name: 'Frontier' })).toContainText('/birds/raven');
  await expect(page.getByRole('table', { name: 'Hosts' })).toContainText('20 ms');
  await expect(page.getByRole('img', { name: /Harvest rate: \d+% on the topic after 6 visits/ })).toBeVisible();

  await button(page, 'Pause').click();
  await expect(phase(page)).toHaveText('Pausing');
  release();
  await expect(phase(page)).toHaveText('Paused');
  expect(asked).not.toContain('/birds/raven');
  await expect(page.getByRole('button', { name: 'Resume' })).toBeFocused();
  await page.keyboard.press('Enter');
  await expect(phase(page)).toHaveText('Complete');
  await expect(page.getByRole('link', { name: 'Done 11' })).toBeVisible();
});

test('searches in English and Chinese, and keeps the search in the address', async ({ page }) => {
  await page.goto(`${crawl}/pages`);
  const rows = page.getByRole('table', { name: 'Pages' }).locator('tbody tr');
  await page.getByLabel('Search the text').fill('nesting puffins');
  await expect(rows.locator('mark')).toHaveText(['puffin', 'nests']);
  await page.getByLabel('Search the text').fill('河流');
  await expect(rows).toHaveText([/水獭的家/]);
  await page.reload();
  await expect(rows.locator('[lang^=zh] mark')).toHaveText('河流');
  await page.getByLabel('URL contains').fill('birds');
  await page.getByRole('link', { name: 'Clear the filters' }).click();
  await expect(page.getByLabel('Search the text')).toHaveValue('');
  await expect(rows.first()).toContainText('Home');
});

test("a hostile page's title and snapshot run nothing and fetch nothing", async ({ page }) => {
  const before = asked.length;
  await page.goto(crawl);
  for (const view of ['Gallery', 'Map', 'Pages']) {
    await openTab(page, view);
    await expect(page).toHaveURL(new RegExp(`${view}$`, 'i'));
    await expect(page.getByText(HOSTILE_TITLE)).toBeVisible();
  }
  await page.getByRole('link', { name: HOSTILE_TITLE }).click();
  await expect(page.getByRole('heading', { name: HOSTILE_TITLE })).toBeVisible();
  await openTab(page, 'Snapshot');
  const snapshot = page.frameLocator('iframe');
  await snapshot.getByText('a link').click();
  await expect(snapshot.locator('#mark')).toHaveText('not run');
  expect(await page.evaluate('window.wasRun')).toBeUndefined();
  expect(await page.evaluate('document.querySelector("iframe").contentDocument')).toBeNull();

  await page.goto(page.frames()[1].url());
  await expect(page.locator('#mark')).toHaveText('not run');
  expect(await page.evaluate('origin')).toBe('null');
  expect(asked.slice(before)).toEqual([]);
});

test("opens a failure's screenshot, shows its console and requests, and retries it", async ({ page, ui }) => {
  await page.goto(`${crawl}/failures`);
  await expect(page.getByRole('heading', { name: /http-error/ })).toBeVisible();
  await expect(page.getByText('error: no database')).toBeVisible();
  await expect(page.getByText(`${site}/data`).last()).toBeVisible();
  const opening = page.waitForEvent('popup');
  await page.getByRole('img', { name: `Screenshot of ${site}/broken` }).click();
  await expect((await opening).locator('img')).toHaveJSProperty('naturalWidth', 1280);

  isRepaired = true;
  await button(page, 'Retry').click();
  await expect(page.getByText('No failures')).toBeVisible();
  await expect(phase(page)).toHaveText('Complete');
  expect((await ui.get(crawl)).states).toMatchObject({ done: 12, failed: 0 });
});

test('downloads an export, and begins another crawl with the same options', async ({ page }) => {
  await page.goto(`${crawl}/export`);
  const downloading = page.waitForEvent('download');
  await page.getByRole('link', { name: 'Download CSV' }).click();
  expect(readFileSync(await (await downloading).path(), 'utf8')).toContain('水獭的家');

  await openTab(page, 'Options');
  await page.getByRole('link', { name: 'Start another like it' }).click();
  await expect(page.getByLabel('URL', { exact: true })).toHaveValue(`${site}/`);
  await expect(page.locator('code')).toContainText(
    `dowser crawl ${site}/ --strategy bfs --topic herons --host-concurrency 1 --delay 20ms --retries 0 --no-explore --screenshot viewport --out `,
  );
});

test('says when the dashboard is gone, and asks for the token of one that has it', async ({ page, ui }) => {
  await page.goto('/');
  await expect(page.getByRole('table', { name: 'Crawls' })).toContainText('12 saved');
  await ui.close();
  await expect(page.getByRole('alert')).toContainText('does not answer');

  await ui.reopen('--token', 'a-token-of-some-length');
  await page.goto(`${crawl}/page?url=/zh&tab=snapshot`);
  await page.getByLabel('Token').fill('a guess');
  await button(page, 'Sign in').click();
  await expect(page.getByRole('alert')).toContainText('missing or wrong');
  await page.getByLabel('Token').fill('a-token-of-some-length');
  await button(page, 'Sign in').click();
  await expect(page.frameLocator('iframe').getByText('以鱼为食')).toBeVisible();
});
