// ReplayWeb.page on loopback, in a browser that can reach nothing else.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { getRequestListener } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import Zip from 'adm-zip';
import { Hono } from 'hono';
import { chromium } from 'playwright';
import { requireBrowser } from '../dist/fetch/browser/find.js';

const WAIT_MS = 15_000;

/** `playerDir` holds npm's `replaywebpage`, and `dir` holds the file `name`. */
export async function openInPlayer(playerDir, dir, name) {
  const app = new Hono().use(serveStatic({ root: dir }), serveStatic({ root: playerDir }));
  const server = createServer(getRequestListener(app.fetch));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  const args = ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
  const browser = await chromium.launch({ executablePath: await requireBrowser(), args });
  const context = await browser.newContext({ deviceScaleFactor: 2 });
  const [, ...lines] = new Zip(join(dir, name)).readAsText('pages/pages.jsonl').trim().split('\n');
  let tab;
  return {
    pages: lines.map((line) => JSON.parse(line)),
    async open({ url, ts = '' }) {
      await tab?.close();
      tab = await context.newPage();
      const place = new URLSearchParams({ view: 'pages', url, ts: ts.replace(/\D/g, '').slice(0, 14) });
      await tab.goto(`${origin}/?source=${encodeURIComponent(`${origin}/${name}`)}#${place}`);
    },
    /** Gives the replayed frame, once it shows `text`. */
    async shows(text) {
      let shown = '';
      for (const end = Date.now() + WAIT_MS; Date.now() < end; await sleep(100)) {
        const [frame] = tab.mainFrame().childFrames();
        shown = (await frame?.innerText('body', { timeout: 500 }).catch(() => undefined)) ?? shown;
        if (shown.includes(text)) return frame;
      }
      throw new Error(`the player does not show "${text}", but: ${shown.slice(0, 200)}`);
    },
    async close() {
      await browser.close();
      server.close().closeAllConnections();
    },
  };
}
