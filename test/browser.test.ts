import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { flagsFor } from '../dist/fetch/browser/flags.js';
import { chromium } from '../dist/fetch/browser/playwright.js';
import { scratch, startCommand } from './rig/dowser.js';
import { serve } from './rig/site.js';

/** A "browser" that writes its arguments to a file, and fails. */
function failingBrowser() {
  const path = join(scratch(), 'browser');
  writeFileSync(path, '#!/bin/sh\nprintf "%s\\n" "$@" > "$0.args"\nexit 1\n');
  chmodSync(path, 0o755);
  return path;
}

const disabledIn = (args: string[]) =>
  args.flatMap((arg) => /^--disable-features=(.*)/.exec(arg)?.[1].split(',') ?? []);

test("the browser's disabled features cover Playwright's own, which they replace", async () => {
  const executablePath = failingBrowser();
  await expect(chromium.launch({ executablePath })).rejects.toThrow();
  const playwrights = disabledIn(readFileSync(`${executablePath}.args`, 'utf8').split('\n'));
  expect(playwrights).toContain('HttpsUpgrades');
  expect(disabledIn(flagsFor({ withImages: false }))).toEqual(expect.arrayContaining(playwrights));
});

test.runIf(process.platform === 'linux')('login with no display says so, and points to --sign-in', async () => {
  const args = ['login', (await serve({})).url(), '--session', 'me.json', '--browser', failingBrowser()];
  const { code, stderr } = await startCommand(args, { env: { DISPLAY: '', WAYLAND_DISPLAY: '' } }).ended;
  expect(code).toBe(1);
  expect(stderr).toMatch(/no display.*--sign-in/);
});

test('with no SQLite binary, doctor and crawl say what to do', async () => {
  const preload = join(scratch(), 'no-binary.cjs');
  const refuse = `if (/better.sqlite3/.test(file)) throw new Error('no binary')`;
  writeFileSync(preload, `const { dlopen } = process; process.dlopen = (m, file) => { ${refuse}; dlopen(m, file) }`);
  const options = { env: { NODE_OPTIONS: `--require ${preload}` } };
  const [doctor, crawl] = await Promise.all([
    startCommand(['doctor', '--browser', '/no/browser'], options).ended,
    startCommand(['crawl', (await serve({})).url(), '--render', 'never'], options).ended,
  ]);
  expect([doctor.code, crawl.code]).toEqual([1, 1]);
  expect(doctor.stdout).toMatch(/problem +database +SQLite cannot be loaded.*no binary.*install Dowser again/);
  expect(crawl.stderr).toMatch(/SQLite cannot be loaded.*install Dowser again/);
});
