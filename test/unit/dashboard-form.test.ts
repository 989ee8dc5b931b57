// The page is shipped only as a bundle, so these come from its source.
import { expect, test } from 'vitest';
import { parseOptions } from '../../dist/config/options.js';
import { REMOTE_OPTIONS, settingsOf } from '../../dist/workspace/remote-options.js';
import { splitUrls } from '../../src/dashboard/web/form/seeds.js';
import { bodyOf, changesOf, folderFor, valuesOf } from '../../src/dashboard/web/form/values.js';

test.each([
  ['a.example, b.example', ['a.example', 'b.example']],
  ['a.example,b.example/docs;localhost:3000', ['a.example', 'b.example/docs', 'localhost:3000']],
  ['https://a.example/docs b.example', ['https://a.example/docs', 'b.example']],
  ['https://a.example/?q=1,https://b.example/,', ['https://a.example/?q=1', 'https://b.example/']],
  ['例子.测试，127.0.0.1:8080、b.example', ['例子.测试', '127.0.0.1:8080', 'b.example']],
])('%s holds several seeds', (line, seeds) => {
  expect(splitUrls(line)).toEqual(seeds);
});

test.each([
  'https://a.example/map/@51.5,-0.12,14z',
  'https://a.example/?tags=react,node.js',
  'https://a.example/annual report.pdf',
  'https://a.example/wiki/Portland,_Oregon',
  'https://a.example/a;jsessionid=9F2',
  'not a URL',
])('%s is one seed', (line) => {
  expect(splitUrls(line)).toEqual([line]);
});

/** Texts of every kind that an option takes. */
const SAMPLES = [
  '7',
  '0.5',
  '90s',
  '3MB',
  '400x300',
  'price:number=b',
  'name=h1',
  'https://a.example/',
  'zh-CN',
  'Pixel 7',
  'h1',
];

test.each(REMOTE_OPTIONS.filter(({ secret }) => !secret))('the form gives back a stored $key as it was', (option) => {
  const parsed = (body: object) => {
    try {
      return parseOptions({ item: 'li', ...body })[option.key];
    } catch {
      return undefined;
    }
  };
  const stored = (option.choices ?? SAMPLES)
    .map((text) => parsed(bodyOf([option], { [option.key]: text })))
    .find((value) => value !== undefined && JSON.stringify(value) !== JSON.stringify(option.default));
  expect(stored, 'add a value that this option takes to SAMPLES').toBeDefined();
  expect(parsed(bodyOf([option], valuesOf([option], { [option.key]: stored })))).toEqual(stored);
});

test('only what was changed is sent, and what was emptied is null', () => {
  const before = { maxPages: '5', depth: '2', delay: '1s' };
  expect(changesOf(REMOTE_OPTIONS, before, { ...before, maxPages: '', retries: '0' })).toEqual({
    maxPages: null,
    retries: '0',
  });
});

test("a command's folder is named after its first seed, without its credentials", () => {
  const values = { seeds: 'https://me:hush@a.example:8443/docs b.example' };
  expect(folderFor('/crawls', values, new Date('2020-01-02T03:04:05Z'))).toBe('/crawls/a.example-8443-20200102-030405');
});

test('what cannot be copied from a crawl is named, and its value is not given', () => {
  const settings = settingsOf(
    { ...parseOptions({}), session: '/hush.json' },
    { auth: 'me:hush', redis: 'redis://hush' },
  );
  expect(settings).toMatchObject({ credentials: ['auth'], leftOut: ['--session', '--redis'] });
  expect(JSON.stringify(settings)).not.toContain('hush');
});
