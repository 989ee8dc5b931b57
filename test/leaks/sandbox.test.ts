import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { requireBrowser } from '../../dist/fetch/browser/find.js';
import { sandboxNotice } from '../../dist/fetch/browser/sandbox.js';
import { command, scratch } from '../rig/dowser.js';
import { rawServer } from '../rig/proxies.js';
import { anyPage, doc, serve } from '../rig/site.js';

const noticesIn = (text: string) => text.split('\n').filter((line) => line.includes('without its sandbox'));

/** The real browser, on a system that does not let it start with its sandbox. */
async function browserWithNoSandbox() {
  const path = join(scratch(), 'browser');
  const refusal = 'case " $* " in *" --no-sandbox "*) ;; *) echo "No usable sandbox!" >&2; exit 1 ;; esac';
  writeFileSync(path, `#!/bin/sh\n${refusal}\nexec "${await requireBrowser()}" "$@"\n`);
  chmodSync(path, 0o755);
  return path;
}

test('a crawl with no sandbox says so once, though it starts two browsers, and logs it', async () => {
  // Node cannot read a header with a space before its colon, so robots.txt takes a browser of its own.
  const site = await rawServer((path) =>
    path === '/'
      ? `HTTP/1.1 200 OK\r\nContent-Type : text/html\r\n\r\n${doc('home')}`
      : 'HTTP/1.1 404 No\r\nContent-Length : 0\r\n\r\n',
  );
  const out = join(scratch(), 'crawl');
  const flags = ['--out', out, '--delay', '0ms', '--render', 'always', '--browser', await browserWithNoSandbox()];
  const { code, stdout, stderr } = await command('crawl', site.url().replace('//', '//me:hush@'), ...flags);
  expect([code, stdout]).toEqual([0, '']);
  expect(noticesIn(stderr)).toEqual([expect.stringMatching(/as root|user namespaces/)]);
  expect(stderr).not.toContain('hush');
  expect(noticesIn(readFileSync(join(out, 'log.jsonl'), 'utf8'))).toHaveLength(1);
});

test('get and shot say so on standard error, and a run with no browser says nothing', async () => {
  const url = (await serve({ rest: anyPage })).url();
  const browser = await browserWithNoSandbox();
  for (const args of [
    ['get', url, '--format', 'json'],
    ['shot', url, '--json'],
  ]) {
    const { stdout, stderr } = await command(...args, '--browser', browser);
    expect(JSON.parse(stdout).url).toBe(url);
    expect(noticesIn(stderr)).toHaveLength(1);
  }
  expect((await command('get', url, '--render', 'never', '--browser', browser)).stderr).toBe('');
});

test.each([
  [0, /as root/],
  [1000, /user namespaces/],
])('the notice names the cause for user %i', (uid, cause) => {
  vi.spyOn(process, 'getuid').mockReturnValue(uid as never);
  const told: string[] = [];
  sandboxNotice((message) => told.push(message))();
  expect(told).toEqual([expect.stringMatching(cause)]);
});
