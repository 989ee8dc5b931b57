import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { recrawl } from '../../dist/index.js';
import { command, crawlSite } from '../rig/dowser.js';
import { anchors, doc, js, serve } from '../rig/site.js';

const linesOf = (stdout: string) => stdout.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));

test('an audit lists each cause once with its pages and a picture, and a recrawl of the mended site lists none', async () => {
  let isMended = false;
  const other = await serve({ '/fine': doc('fine', anchors('/beyond')) }, '127.0.0.2');
  const faults = (html: string) => (isMended ? '' : html);
  const shared = '<script src="/shop.js"></script>';
  const site = await serve({
    '/': () =>
      doc('home', anchors('/pots', '/pans', other.url('/fine'), other.url('/left-out')) + faults(anchors('/empty'))),
    '/pots': () =>
      doc('pots', shared + faults(`<div style="height: 9000px"></div><img loading="lazy" src="/pot.png">`)),
    '/pans': () =>
      doc('pans', shared + faults(anchors('/pots#lids', other.url('/gone')) + js(`console.error('库存\\x1b[2J')`))),
    '/empty': () => (isMended ? doc('full') : '<!doctype html><div></div>'),
    '/shop.js': () => ({ type: 'text/javascript', body: faults('\n\nbasket.open()') }),
  });
  const { dir } = await crawlSite(site, { audit: true, exclude: ['left-out'], retries: 0 });

  const { code, stdout } = await command('problems', dir, '--json');
  const problems = linesOf(stdout);
  expect(code).toBe(3);
  expect(problems).toMatchObject([
    { kind: 'script-error', url: site.url('/shop.js'), line: 3, pages: [site.url('/pots'), site.url('/pans')] },
    { kind: 'blank', pages: [site.url('/empty')] },
    { kind: 'broken-link', url: other.url('/gone'), message: 'HTTP 404', pages: [site.url('/pans')] },
    { kind: 'failed-request', url: site.url('/pot.png'), pages: [site.url('/pots')] },
    { kind: 'broken-anchor', url: site.url('/pots#lids'), pages: [site.url('/pans')] },
    { kind: 'console-error', pages: [site.url('/pans')] },
  ]);
  expect(problems.filter(({ screenshot = 'none' }) => !existsSync(join(dir, screenshot)))).toEqual([]);
  expect(other.paths(/./).sort()).toEqual(['/fine', '/gone', '/robots.txt']);
  const printed = await command('problems', dir, '--kind', 'console-error');
  expect(printed.stdout).toContain('库存\ufffd[2J');
  expect(printed.stderr).toMatch(/^1 problem\n.*\n.*1 outside link, such as .*left-out \(it matches --exclude/);

  isMended = true;
  await recrawl(dir).finished;
  expect(await command('problems', dir)).toMatchObject({ code: 0, stdout: '' });
  expect(other.count('/fine')).toBe(2);
});
