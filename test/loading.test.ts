import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BIN, resultsOf, scratch } from './rig/dowser.js';
import { anchors, anyPage, doc, serve } from './rig/site.js';

/** The CommonJS files that a crawl has loaded by its end. Crawlee and Playwright are both CommonJS. */
async function loadedBy(render: string) {
  const site = await serve({ '/': doc('home', anchors('/a', '/b')), rest: anyPage });
  const [spy, list, out] = ['spy.cjs', 'list', 'crawl'].map((name) => join(scratch(), name));
  const write = `require('fs').writeFileSync(${JSON.stringify(list)}, Object.keys(require.cache).join('\\n'))`;
  writeFileSync(spy, `if (require('worker_threads').isMainThread) process.on('exit', () => ${write})`);
  const args = ['-r', spy, BIN, 'crawl', site.url(), '--out', out, '--delay', '0', '--render', render];
  await once(spawn(process.execPath, args, { stdio: 'ignore' }), 'close');
  expect(resultsOf(out, site).saved).toEqual(['/', '/a', '/b']);
  return readFileSync(list, 'utf8');
}

test('--render never loads neither Crawlee nor Playwright', async () => {
  expect(await loadedBy('never')).not.toMatch(/node_modules.(@crawlee|playwright)/);
});

test('a crawl that renders loads both', async () => {
  const loaded = await loadedBy('always');
  expect(loaded).toMatch(/node_modules.@crawlee/);
  expect(loaded).toMatch(/node_modules.playwright/);
});

test('the tokenizer and the MCP SDK are loaded only by the commands that use them', async () => {
  const site = await serve({ '/': doc('home') });
  const dir = scratch();
  const [spy, list, out] = ['spy.mjs', 'list', 'crawl'].map((name) => join(dir, name));
  writeFileSync(
    spy,
    `import { appendFileSync } from 'node:fs'; import { createRequire, register } from 'node:module';
    process.on('exit', () => appendFileSync(${JSON.stringify(list)}, Object.keys(createRequire(import.meta.url).cache).join(' ')));
    export const resolve = (name, context, next) => (appendFileSync(${JSON.stringify(list)}, name + ' '), next(name, context));
    if (!import.meta.url.endsWith('?hooks')) register(import.meta.url + '?hooks');`,
  );
  const importedBy = async (...args: string[]) => {
    await once(spawn(process.execPath, ['--import', spy, BIN, ...args], { stdio: 'ignore' }), 'close');
    return readFileSync(list, 'utf8');
  };
  await importedBy('crawl', site.url(), '--out', out, '--render', 'never');
  expect(await importedBy('export', out, '--format', 'markdown')).not.toMatch(
    /gpt-tokenizer|modelcontextprotocol|anydoc|markdown-it/,
  );
  expect(await importedBy('export', out, '--format', 'chunks')).toContain('gpt-tokenizer');
});
