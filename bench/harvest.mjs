// Of a topic's N pages on a real documentation site, what share is among the first 2N that a crawl fetches?
// The sites are Debian packages, fetched with apt-get into the temporary folder and served on loopback.
// usage: npm run build && node bench/harvest.mjs [--held-out] [--strategy bfs] [site ...]
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { unescape as unescapeUrl } from 'node:querystring';
import { parseArgs } from 'node:util';
import { crawl } from '../dist/index.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { 'held-out': { type: 'boolean' }, strategy: { type: 'string' } },
});
const { sites } = JSON.parse(readFileSync(new URL('harvest-tasks.json', import.meta.url)));

function filesOf(name) {
  const cwd = join(tmpdir(), 'dowser-harvest', name);
  if (!existsSync(join(cwd, 'files'))) {
    mkdirSync(cwd, { recursive: true });
    execFileSync('apt-get', ['download', name], { cwd });
    execFileSync('dpkg', ['-x', readdirSync(cwd).find((file) => file.endsWith('.deb')), 'unpacking'], { cwd });
    renameSync(join(cwd, 'unpacking'), join(cwd, 'files'));
  }
  return join(cwd, 'files');
}

/** Whether a page's "Up" links lead to one of the chapters. */
function isWithin(root, page, chapters, steps = 8) {
  if (chapters.includes(page)) return true;
  if (!steps || !existsSync(join(root, page))) return false;
  const tag = /<(a|link)[^>]*(accesskey="u"|rel="up")[^>]*>/i.exec(readFileSync(join(root, page), 'utf8'))?.[0];
  const up = /href="([^"#]+)/.exec(tag ?? '')?.[1];
  return up !== undefined && isWithin(root, join(dirname(page), up), chapters, steps - 1);
}

async function recallOf(root, start, { topic, paths, chapters }) {
  const pages = readdirSync(root, { recursive: true }).filter(
    (path) => path.endsWith('.html') && !path.startsWith('_'),
  );
  const wanted = pages.filter((page) => (paths ? new RegExp(paths).test(page) : isWithin(root, page, chapters)));
  const fetched = new Set();
  const server = createServer(({ url }, response) => {
    const path = join('/', unescapeUrl(url.split('?')[0]).replace(/\/$/, '/index.html')).slice(1);
    if (!statSync(join(root, path), { throwIfNoEntry: false })?.isFile()) return response.writeHead(404).end();
    const isPage = path.endsWith('.html');
    if (isPage && fetched.size < 2 * wanted.length) fetched.add(path);
    response.writeHead(200, { 'content-type': isPage ? 'text/html' : 'application/octet-stream' });
    response.end(readFileSync(join(root, path)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const out = mkdtempSync(join(tmpdir(), 'dowser-bench-'));
  const seeds = [`http://127.0.0.1:${server.address().port}/${start}`];
  const pace = { render: 'never', concurrency: 1, delay: 0, maxPages: 4 * wanted.length };
  const running = crawl({ seeds, out, topic, strategy: values.strategy, exclude: ['/_sources/'], ...pace });
  running.on('settled', () => fetched.size >= 2 * wanted.length && void running.stop());
  await running.finished;
  server.close().closeAllConnections();
  rmSync(out, { recursive: true });
  return wanted.filter((page) => fetched.has(page)).length / wanted.length;
}

const recalls = { tuning: [], 'held-out': [] };
for (const [name, site] of Object.entries(sites)) {
  if (positionals.length && !positionals.includes(name)) continue;
  for (const task of site.tasks.filter(({ isHeldOut }) => isHeldOut || !values['held-out'])) {
    const recall = await recallOf(join(filesOf(site.package), site.root), site.start, task);
    recalls[task.isHeldOut ? 'held-out' : 'tuning'].push(recall);
    console.log(`${recall.toFixed(2)}  ${name}: ${task.topic}`);
  }
}
for (const [set, all] of Object.entries(recalls)) {
  if (all.length)
    console.log(`mean of ${all.length} ${set} tasks: ${(all.reduce((a, b) => a + b) / all.length).toFixed(3)}`);
}
