import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CrawlError, get, UsageError } from '../../dist/index.js';
import { command, scratch, startCommand } from '../rig/dowser.js';
import { anchors, anyPage, doc, js, movedTo, serve, text } from '../rig/site.js';
import { pdfFile } from './pdf-file.js';

test('get prints an explored page as Markdown, asks for no other, and leaves nothing behind', async () => {
  const more = js(
    `more.onclick = () => more.replaceWith(Object.assign(document.createElement('p'), { textContent: 'Cubs swim at twelve weeks.' }))`,
  );
  const site = await serve({
    '/': movedTo('/otters'),
    '/otters': doc('Otters', `<p class=ad>Buy now</p>${anchors('/other')}<button id=more>Show more</button>${more}`),
    rest: anyPage,
  });
  const [cwd, temporary] = [scratch(), scratch()];
  const args = ['get', site.url(), '--drop', '.ad', '-H', 'x-key: secret'];
  const { code, stdout } = await startCommand(args, { cwd, env: { TMPDIR: temporary, XDG_STATE_HOME: cwd } }).ended;
  expect([code, stdout]).toEqual([0, expect.stringMatching(/^# Otters\n.*Cubs swim at twelve weeks/s)]);
  expect(stdout).not.toContain('Buy now');
  expect(site.paths(/^\/(?!favicon)/)).toEqual(['/robots.txt', '/', '/otters']);
  expect([readdirSync(cwd), readdirSync(temporary)]).toEqual([[], []]);
});

test('get gives text, HTML or the record, and reads a file', async () => {
  const site = await serve({
    '/': '<title>Weir</title><nav>Menu</nav><p>Deep \x1b[2J<b>water</b>',
    '/a.pdf': { body: pdfFile(['Tides']) },
  });
  const [plain, html, json] = await Promise.all(
    ['text', 'html', 'json'].map(
      async (format) => (await command('get', site.url(), '--render', 'never', '--format', format)).stdout,
    ),
  );
  expect(plain).toMatch(/^Menu\nDeep \P{Cc}*water\n$/u);
  expect(html).toContain('<b>water</b>');
  expect(JSON.parse(json ?? '')).toMatchObject({
    title: 'Weir',
    status: 200,
    markdown: expect.stringContaining('**water**'),
  });
  const file = await get(site.url('/a.pdf'), { render: 'never' });
  expect([file.markdown, file.file]).toEqual(['Tides', undefined]);
});

test('get fails with the cause where a crawl would not save the page', async () => {
  const closed = await serve({});
  closed.server.close();
  const site = await serve({
    '/robots.txt': text('User-agent: *\nDisallow: /closed'),
    '/gone': { status: 404 },
    rest: anyPage,
  });
  expect(await command('get', site.url('/gone'), '--render', 'never')).toEqual({
    code: 1,
    stdout: '',
    stderr: `dowser: ${site.url('/gone')}: HTTP 404 (http-error)\n`,
  });
  const failing = (url: string, options = {}) => expect(get(url, { render: 'never', ...options })).rejects;
  await failing(site.url('/closed')).toThrow('robots.txt forbids it');
  await failing(closed.url()).toThrow(/^(?!.*resume).*refused/i);
  await failing(site.url(), { content: ['video'] }).toThrow(CrawlError);
  await failing(site.url(), { maxPages: 3 }).toThrow(UsageError);
  const asked = site.seen.length;
  await failing(site.url(), { publicOnly: true }).toThrow('(private-address)');
  expect(site.seen).toHaveLength(asked);
});
