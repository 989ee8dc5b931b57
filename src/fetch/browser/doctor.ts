/** Tries out what a crawl needs of this machine. */
import { once } from 'node:events';
import { statfsSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import bytes from 'bytes';
import type { Page } from 'playwright';
import { causeOf } from '../../errors.js';
import { openSqlite } from '../../store/sqlite.js';
import { defaultConcurrency } from '../concurrency.js';
import { withWorkingBrowser } from './find.js';
import { flagsFor } from './flags.js';
import { whyNoSandbox } from './sandbox.js';
import { startBrowser } from './start.js';

export interface Finding {
  readonly level: 'ok' | 'warning' | 'problem';
  readonly subject: string;
  readonly text: string;
}

const LOW_DISK_BYTES = 1024 ** 3;

/** Where no font has them, all characters are drawn as the same box. */
function drawsChinese(page: Page): Promise<boolean> {
  return page.evaluate(() => {
    const pictures = ['爬', '虫'].map((char) => {
      const canvas = document.createElement('canvas');
      canvas.getContext('2d')?.fillText(char, 10, 20);
      return canvas.toDataURL();
    });
    return pictures[0] !== pictures[1];
  });
}

async function renderPage(page: Page): Promise<Finding> {
  const html = '<body><script>document.body.append(6 * 7)</script>';
  const server = createServer((_request, response) => response.setHeader('content-type', 'text/html').end(html));
  try {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
    if ((await page.innerText('body')) !== '42') throw new Error("a page's script did not run");
    await page.screenshot();
    return { level: 'ok', subject: 'render', text: 'a page was loaded, ran its script and was drawn' };
  } finally {
    server.close().closeAllConnections();
  }
}

const problemWith =
  (subject: string) =>
  (error: unknown): Finding => ({ level: 'problem', subject, text: causeOf(error) });

async function examineBrowser(given?: string): Promise<Finding[]> {
  const args = flagsFor({ withImages: true });
  const { path, context, isSandboxed, close } = await withWorkingBrowser(given, (each) => startBrowser(each, { args }));
  try {
    const page = await context.newPage();
    const hasFonts = await drawsChinese(page);
    return [
      { level: 'ok', subject: 'browser', text: `${path}, version ${context.browser()?.version()}` },
      await renderPage(page).catch(problemWith('render')),
      {
        level: isSandboxed ? 'ok' : 'warning',
        subject: 'sandbox',
        text: isSandboxed ? 'on' : `off: ${whyNoSandbox()}`,
      },
      {
        level: hasFonts ? 'ok' : 'warning',
        subject: 'fonts',
        text: hasFonts ? 'Chinese text can be drawn' : 'screenshots will show Chinese as boxes; install fonts-noto-cjk',
      },
    ];
  } finally {
    await close();
  }
}

/** An empty name gives a temporary file. */
async function examineDatabase(): Promise<Finding> {
  const db = openSqlite('');
  try {
    db.exec("CREATE VIRTUAL TABLE trial USING fts5 (text); INSERT INTO trial VALUES ('otter')");
    const version = db.prepare("SELECT sqlite_version() FROM trial('otter')").pluck().get();
    return { level: 'ok', subject: 'database', text: `SQLite ${version} can write and search` };
  } finally {
    db.close();
  }
}

function examineDisk(path: string): Finding {
  const { bavail, bsize } = statfsSync(path);
  return {
    level: bavail * bsize < LOW_DISK_BYTES ? 'warning' : 'ok',
    subject: 'disk',
    text: `${bytes(bavail * bsize)} free in ${path}`,
  };
}

export async function examine(browser?: string): Promise<Finding[]> {
  return [
    ...[await examineBrowser(browser).catch(problemWith('browser'))].flat(),
    await examineDatabase().catch(problemWith('database')),
    ...[...new Set([process.cwd(), tmpdir()])].map(examineDisk),
    { level: 'ok', subject: 'node', text: `${process.version}; ${defaultConcurrency()} pages at once by default` },
  ];
}
