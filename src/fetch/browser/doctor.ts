/** Tries out what a crawl needs of this machine. */
import { statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import bytes from 'bytes';
import type { Page } from 'playwright';
import { causeOf } from '../../errors.js';
import { defaultConcurrency } from '../concurrency.js';
import { requireBrowser } from './find.js';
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

async function examineBrowser(given?: string): Promise<Finding[]> {
  const path = await requireBrowser(given);
  const { context, isSandboxed, close } = await startBrowser(path, {});
  try {
    const hasFonts = await drawsChinese(await context.newPage());
    const whyNot =
      process.getuid?.() === 0
        ? 'Chromium cannot use it as root; crawl as another user'
        : 'this system does not allow user namespaces';
    return [
      { level: 'ok', subject: 'browser', text: `${path}, version ${context.browser()?.version()}` },
      { level: isSandboxed ? 'ok' : 'warning', subject: 'sandbox', text: isSandboxed ? 'on' : `off: ${whyNot}` },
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

function examineDisk(path: string): Finding {
  const { bavail, bsize } = statfsSync(path);
  return {
    level: bavail * bsize < LOW_DISK_BYTES ? 'warning' : 'ok',
    subject: 'disk',
    text: `${bytes(bavail * bsize)} free in ${path}`,
  };
}

export async function examine(browser?: string): Promise<Finding[]> {
  const problem = (error: unknown): Finding[] => [{ level: 'problem', subject: 'browser', text: causeOf(error) }];
  return [
    ...(await examineBrowser(browser).catch(problem)),
    ...[...new Set([process.cwd(), tmpdir()])].map(examineDisk),
    { level: 'ok', subject: 'node', text: `${process.version}; ${defaultConcurrency()} pages at once by default` },
  ];
}
