// Installs the package outside the checkout, from `npm pack` and from a git URL, and uses it as a stranger would.
// Both installs are made by npm 12 on Node 24, where no dependency's install script runs.
import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';

const PROGRAM = `
import { crawl, openCrawl, type PageRecord } from 'dowser';

const titles: (string | undefined)[] = [];
for await (const page of crawl({ seeds: [process.argv[2] ?? ''], out: process.argv[3], delay: '0ms' })) titles.push(page.title);
const [first]: PageRecord[] = [...openCrawl(process.argv[3] ?? '').pages()];
// @ts-expect-error The options are typed.
void (() => crawl({ maxPages: true }));
console.log(JSON.stringify({ titles, text: first?.text }));`;

const QUIET = ['--no-audit', '--no-fund', '--prefer-offline', '--loglevel=error'];
const NODE_PACKAGE = `node-${process.platform}-${process.arch}`;
const OLDER_SQLITE = 'node_modules/.sqlite-12';

const root = mkdtempSync(join(tmpdir(), 'dowser-package-'));
// What `npm run` exports describes the checkout, and not the stranger's project.
const inherited = Object.entries(process.env).filter(
  ([name]) => !/^npm_(package|lifecycle|config_local_prefix)/.test(name),
);
const tools = [`${NODE_PACKAGE}/bin`, '.bin'].map((folder) => join(root, 'tools/node_modules', folder));
const env = { ...Object.fromEntries(inherited), PATH: [...tools, process.env.PATH].join(delimiter) };

const output = async (file, args, options) =>
  (await promisify(execFile)(file, args, { timeout: 600_000, ...options })).stdout.trim();

function project(name) {
  const cwd = join(root, name);
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'package.json'), '{ "private": true }');
  return {
    cwd,
    dowser: join(cwd, 'node_modules/.bin/dowser'),
    run: (file, ...args) => output(file, args, { cwd, env }),
  };
}

const site = createServer((_request, response) => {
  response.setHeader('content-type', 'text/html; charset=utf-8');
  response.end(`<title>Otters</title><body><script>document.body.append('水獭 ' + 'live by rivers')</script>`);
});
await once(site.listen(0, '127.0.0.1'), 'listening');
const url = `http://127.0.0.1:${site.address().port}/`;

async function checkDashboard({ cwd, dowser }) {
  const ui = spawn(dowser, ['ui', '--port', '0'], { cwd, env, timeout: 60_000 });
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

async function checkProgram({ run }, node, out) {
  assert.deepEqual(JSON.parse(await run(node, 'program.mjs', url, out)), {
    titles: ['Otters'],
    text: '水獭 live by rivers',
  });
}

async function check(name, ...installArgs) {
  const stranger = project(name);
  const { cwd, dowser, run } = stranger;
  await run('npm', 'install', ...installArgs, ...QUIET);
  assert.ok(!existsSync(join(cwd, 'node_modules/dowser', OLDER_SQLITE)), 'an SQLite for an older Node was installed');
  await run(dowser, 'crawl', url, '--out', 'storage/by-command', '--topic', 'otters');
  assert.match(await run(dowser, 'search', 'storage/by-command', '水獭'), /live by rivers/);
  assert.match(await run(dowser, 'export', 'storage/by-command', '--format', 'markdown'), /live by rivers/);
  assert.match(await run(dowser, 'export', 'storage/by-command', '--format', 'chunks'), /"tokens":\d/);
  await checkDashboard(stranger);
  writeFileSync(join(cwd, 'program.mts'), PROGRAM);
  const types = ['--types', 'node', '--typeRoots', resolve('node_modules/@types')];
  await run(
    resolve('node_modules/.bin/tsc'),
    '--strict',
    '--skipLibCheck',
    '--module',
    'nodenext',
    ...types,
    'program.mts',
  );
  await checkProgram(stranger, 'node', 'by-library');
  console.log(`Installed from the ${name}, the package works.`);
  return stranger;
}

async function checkTarball() {
  const packed = await output('npm', ['pack', '--silent', '--pack-destination', root]);
  const stranger = await check('tarball', join(root, packed.split('\n').at(-1)), '--ignore-scripts');
  if (Number(process.versions.napi) >= 10) return;
  // On Node 20, `npm ci` has just run the install script that makes this folder.
  cpSync(OLDER_SQLITE, join(stranger.cwd, 'node_modules/dowser', OLDER_SQLITE), { recursive: true });
  await checkProgram(stranger, process.execPath, 'by-older-node');
  console.log(`It also works on Node ${process.versions.node}.`);
}

async function checkGit() {
  const commit = await output('git', ['rev-parse', 'HEAD']);
  await check('repository', `git+${pathToFileURL(resolve('.'))}#${commit}`, '--allow-git=root');
}

try {
  const { run } = project('tools');
  await run('npm', 'install', `${NODE_PACKAGE}@24`, 'npm@12', '--ignore-scripts', ...QUIET);
  assert.match(await run('npm', 'version'), /npm: '12\..*node: '24\./s);
  for (const result of await Promise.allSettled([checkTarball(), checkGit()])) if (result.reason) throw result.reason;
} finally {
  site.close().closeAllConnections();
  rmSync(root, { recursive: true, force: true });
}
