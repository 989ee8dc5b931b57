// The examples and the manual's TypeScript, compiled under `strict` against the built package, and run on loopback.
import { execFile } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { scratch } from './rig/dowser.js';
import { doc, js, prose, serve } from './rig/site.js';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const read = (...path: string[]) => readFileSync(join(ROOT, ...path), 'utf8');
const node = (cwd: string, ...args: string[]) =>
  promisify(execFile)(process.execPath, args, { cwd }).catch((error) =>
    Promise.reject(new Error(error.stdout + error.stderr)),
  );

/** A project that has the package installed, with these programs compiled. */
async function compiled(programs: Record<string, string>) {
  const dir = scratch();
  mkdirSync(join(dir, 'node_modules'));
  symlinkSync(ROOT, join(dir, 'node_modules/dowser'));
  symlinkSync(join(ROOT, 'node_modules/@types'), join(dir, 'node_modules/@types'));
  const compilerOptions = {
    strict: true,
    module: 'nodenext',
    target: 'es2023',
    lib: ['esnext', 'dom'],
    types: ['node'],
    skipLibCheck: true,
  };
  const files = {
    ...programs,
    'package.json': '{"type":"module"}',
    'tsconfig.json': JSON.stringify({ compilerOptions }),
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(dir, name), text);
  await node(dir, join(ROOT, 'node_modules/typescript/bin/tsc'));
  return dir;
}

const product = (name: string, price: string) =>
  `<div class="product"><h2><a href="/${name}">${name}</a></h2><b class="price">${price}</b></div>`;
const shop = () =>
  serve({
    '/': doc(
      'Shop',
      `${product('kettle', '$1,200.50')}<a rel="next" href="/?page=2">Next</a>${js("fetch('/api/cart')")}`,
    ),
    '/?page=2': doc('Shop, page 2', product('cup', '$3')),
    '/shop/': doc('Offers', product('cup', '$2')),
    '/kettle': doc('Kettle', `<p>${prose('otters', 120)}</p>`),
    '/cup': doc('Cup'),
    '/api/cart': { type: 'application/json', body: '[]' },
  });

test('the examples compile and run', async () => {
  const names = readdirSync(join(ROOT, 'examples'));
  const dir = await compiled(Object.fromEntries(names.map((name) => [name, read('examples', name)])));
  const site = await shop();
  const printed = {};
  for (const name of names) printed[name] = (await node(dir, name.replace(/ts$/, 'js'), site.url())).stdout;
  await node(dir, 'typed-rows.js', site.url());
  expect(readFileSync(join(dir, 'products.jsonl'), 'utf8')).toBe(
    '{"name":"kettle","cents":120050}\n{"name":"cup","cents":300}\n',
  );
  expect(printed['api-answers.ts']).toBe(`200 /api/cart from ${site.url()}\n`);
  expect(printed['long-reads.ts'].match(/^# .*/gm)).toEqual(['# Kettle']);
});

test("the manual's programs compile and run", async () => {
  const site = await shop();
  const pages = ['README.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)].filter((name) =>
    name.endsWith('.md'),
  );
  const blocks = pages.flatMap((name) => [...read(name).matchAll(/^```ts\n(.*?)^```/gms)].map(([, code]) => code));
  expect(blocks.length).toBeGreaterThan(3);
  const local = blocks.map((code, at) => [`${at}.ts`, code.replace(/https:\/\/[\w.]*example[\w.]*/g, site.url(''))]);
  const dir = await compiled(Object.fromEntries(local));
  for (const at of blocks.keys()) await node(dir, `${at}.js`);
  expect(site.count('/')).toBeGreaterThan(2);
  expect(readFileSync(join(dir, 'products.csv'), 'utf8')).toContain(`"${site.url('/cup')}","Cup"`);
});

test('the compiler refuses wrong options and rows, and the editor has the help of every option', async () => {
  await compiled({
    'wrong.ts': `import { crawl, resume } from 'dowser';
      // @ts-expect-error
      crawl({ maxPages: 'lots' });
      // @ts-expect-error
      crawl({ maxPage: 3 });
      // @ts-expect-error
      resume('dir', { topic: 'otters' });
      resume('dir', { maxPages: null, delay: '1s', onRecord: ({ title }) => title !== '' });
      crawl({ extract: ['name=h2'], onPage: (_page, { data, pushData }) => pushData({ group: data.group }) });
      for await (const { items = [] } of crawl({ item: 'li', extract: { price: { selector: 'b', type: 'number' } } })) {
        items[0].price satisfies number | null;
        // @ts-expect-error
        items[0].prize;
      }
      crawl<{ n: number }, { group: string }>({
        extract: { n: 'b' },
        async onPage(_page, { data, enqueue, pushData }) {
          data?.group satisfies string | undefined;
          // @ts-expect-error
          await enqueue('/', { data: { group: 1 } });
          // @ts-expect-error
          await pushData({ n: 'one' });
        },
      });`,
  });
  expect(read('dist/config/options.d.ts')).toMatch(/\/\*\* Most URLs to visit. \*\/\s+maxPages\?/);
});
