// Installs the package outside the checkout, from `npm pack` and from a git URL, and uses it as a stranger would.
import assert from 'node:assert/strict';
import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';

const PROGRAM = `
import { crawl, openCrawl, type PageRecord } from 'dowser';

const titles: (string | undefined)[] = [];
for await (const page of crawl({ seeds: [process.argv[2] ?? ''], out: 'by-library', delay: '0ms' })) titles.push(page.title);
const [first]: PageRecord[] = [...openCrawl('by-library').pages()];
// @ts-expect-error The options are typed.
void (() => crawl({ maxPages: true }));
console.log(JSON.stringify({ titles, text: first?.text }));`;

const { devDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const cwd = mkdtempSync(join(tmpdir(), 'dowser-package-'));
const bin = (name) => join(cwd, 'node_modules/.bin', name);
const npm = (...args) =>
  execFileSync('npm', [...args, '--no-audit', '--no-fund', '--loglevel=error'], { cwd, stdio: 'inherit' });
const run = async (file, ...args) => (await promisify(execFile)(file, args, { cwd, timeout: 120_000 })).stdout;

const site = createServer((_request, response) => {
  response.setHeader('content-type', 'text/html; charset=utf-8');
  response.end(`<title>Otters</title><body><script>document.body.append('水獭 ' + 'live by rivers')</script>`);
});
await once(site.listen(0, '127.0.0.1'), 'listening');
const url = `http://127.0.0.1:${site.address().port}/`;

async function checkDashboard() {
  const ui = spawn(bin('dowser'), ['ui', '--port', '0'], { cwd, timeout: 60_000 });
  try {
    let said = '';
    for await (const part of ui.stderr.iterator({ destroyOnReturn: false })) {
      said += part;
      if (/http:\S+\s/.test(said)) break;
    }
    const [home] = /http:\S+/.exec(said) ?? assert.fail(`the dashboard said: ${said}`);
    const [, script] = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(home)).text());
    assert.match((await fetch(new URL(script, home))).headers.get('content-type'), /javascript/);
    assert.match(await (await fetch(new URL('/api/crawls', home))).text(), /by-command/);
  } finally {
    ui.kill();
  }
}

async function check(source) {
  console.log(`Installing from ${source}`);
  for (const path of ['node_modules/dowser', 'storage', 'by-library'])
    rmSync(join(cwd, path), { recursive: true, force: true });
  npm('install', `dowser@${source}`);
  await run(bin('dowser'), 'crawl', url, '--out', 'storage/by-command', '--topic', 'otters');
  assert.match(await run(bin('dowser'), 'search', 'storage/by-command', '水獭'), /live by rivers/);
  assert.match(await run(bin('dowser'), 'export', 'storage/by-command', '--format', 'markdown'), /live by rivers/);
  await checkDashboard();
  await run(bin('tsc'), '--strict', '--skipLibCheck', '--module', 'nodenext', '--types', 'node', 'program.mts');
  assert.deepEqual(JSON.parse(await run(process.execPath, 'program.mjs', url)), {
    titles: ['Otters'],
    text: '水獭 live by rivers',
  });
}

try {
  writeFileSync(join(cwd, 'package.json'), '{ "private": true }');
  writeFileSync(join(cwd, 'program.mts'), PROGRAM);
  npm('install', ...['typescript', '@types/node'].map((name) => `${name}@${devDependencies[name]}`));
  const packed = execFileSync('npm', ['pack', '--silent', '--pack-destination', cwd], { encoding: 'utf8' });
  await check(`file:${packed.trim().split('\n').at(-1)}`);
  await check(
    `git+${pathToFileURL(resolve('.'))}#${execFileSync('git', ['rev-parse', 'HEAD'], { encoding: 'utf8' }).trim()}`,
  );
  console.log('The package works from both.');
} finally {
  site.close().closeAllConnections();
  rmSync(cwd, { recursive: true, force: true });
}
