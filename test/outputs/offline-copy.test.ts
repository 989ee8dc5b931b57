// The tests that open a copy in a browser are in offline-copy.spec.ts.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { command, scratch } from '../rig/dowser.js';
import { doc } from '../rig/site.js';
import { crawled } from './stored.js';

test('without --archive, the export says what the copy lacks', async () => {
  const crawl = await crawled({ '/': doc('Home', '<img src=/a.png>', '<link rel=stylesheet href=/a.css>') });
  const copy = scratch();
  const { code, stderr } = await command('export', crawl.dir, '--format', 'site', '-o', copy);
  expect([code, stderr]).toEqual([0, expect.stringMatching(/lacks style sheets.*fonts and images.*--archive/)]);
  const front = readFileSync(join(copy, 'index.html'), 'utf8');
  expect([front.includes('<h1>Home</h1>'), front.includes('/a.')]).toEqual([true, false]);
});
