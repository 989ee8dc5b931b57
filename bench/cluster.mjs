// How a cluster's rate grows with its workers, and the most that one coordinator can store.
// Usage: node bench/cluster.mjs [--only scaling|ceiling] [--pages N]
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { Redis } from 'ioredis';
import { crawl } from '../dist/index.js';
import { serveSite, wordOf } from './cluster/site.mjs';

const SCALING = { workers: [1, 2, 4], concurrency: 2, latencyMs: 1500, pagesPerWorker: 24 };
const REPLAY = { workers: 4, concurrency: 16 };

const { values: flags } = parseArgs({
  options: { only: { type: 'string' }, pages: { type: 'string', default: '4000' } },
});
const folder = mkdtempSync(join(tmpdir(), 'dowser-bench-'));
// A crawl keeps its Redis URL among the secrets in its owner's home.
process.env.XDG_STATE_HOME = folder;
const children = new Set();
process.on('exit', () => {
  for (const child of children) child.kill('SIGKILL');
  rmSync(folder, { recursive: true, force: true });
});
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

const script = (path) => fileURLToPath(new URL(path, import.meta.url));
const row = (...cells) => console.log(`| ${cells.join(' | ')} |`);
const heading = (...cells) => console.log(`\n| ${cells.join(' | ')} |\n|${'---|'.repeat(cells.length)}`);

/** Resolves once the program has printed something that matches `ready`. */
function start(program, args, ready) {
  const child = spawn(program, args.map(String), { cwd: folder });
  children.add(child);
  const stop = () => child.kill('SIGTERM') && once(child, 'exit');
  return new Promise((resolve, reject) => {
    let output = '';
    const hear = (part) => {
      output += part;
      if (ready.test(output)) resolve({ match: ready.exec(output), stop });
    };
    child.stdout.on('data', hear);
    child.stderr.on('data', hear);
    child.on('error', reject).on('exit', () => reject(new Error(`${program} ended: ${output}`)));
  });
}

async function startRedis() {
  const { origin, close } = await serveSite({ pages: 0 });
  const { port } = new URL(origin);
  close();
  await start('redis-server', ['--port', port, '--bind', '127.0.0.1', '--save', ''], /Ready to accept/);
  return `redis://127.0.0.1:${port}`;
}

/** Crawls a whole site, and fails unless every page was saved. */
async function timeCrawl(origin, pages, options) {
  const out = join(mkdtempSync(join(folder, 'run-')), 'crawl');
  const began = performance.now();
  const running = crawl({ seeds: [origin], out, delay: 0, hostConcurrency: 1000, ...options });
  const times = [];
  running.on('settled', ({ state }) => state === 'done' && times.push(performance.now()));
  const { states } = await running.finished;
  const seconds = (performance.now() - began) / 1000;
  assert.equal(states.done, pages, `not every page was saved: ${JSON.stringify(states)}`);
  const rateOfLast = (count) => (count * 1000) / (times.at(-1) - times.at(-1 - count));
  return { out, rate: pages / seconds, rateOfLast };
}

async function scaling(redis) {
  const { concurrency, latencyMs, pagesPerWorker } = SCALING;
  console.log(`\nChromium workers with ${concurrency} tabs each; every page takes the server ${latencyMs} ms.`);
  heading('Workers', 'Pages', 'Pages/s, start and end included', 'Against one worker');
  let alone;
  for (const count of SCALING.workers) {
    const pages = 1 + count * pagesPerWorker;
    const site = await serveSite({ pages, latencyMs });
    const args = [script('../dist/cli/main.js'), 'worker', '--redis', redis, '--concurrency', concurrency];
    const workers = await Promise.all(Array.from({ length: count }, () => start(process.execPath, args, /is ready/)));
    const { rate } = await timeCrawl(site.origin, pages, { redis, render: 'always' });
    alone ??= rate;
    row(count, pages, rate.toFixed(2), `${(rate / alone).toFixed(2)}×`);
    await Promise.all(workers.map(({ stop }) => stop()));
    site.close();
  }
}

async function spentSoFar(client) {
  const info = await client.info();
  const figure = (name) => Number(new RegExp(`^${name}:(.+)`, 'm').exec(info)[1]);
  const { user, system } = process.cpuUsage();
  return {
    coordinatorMs: (user + system) / 1000,
    redisMs: (figure('used_cpu_user') + figure('used_cpu_sys')) * 1000,
    redisKb: figure('total_net_input_bytes') / 1000,
    redisPeakMb: figure('used_memory_peak') / 1e6,
  };
}

const kilobytesIn = (dir) =>
  readdirSync(dir, { recursive: true }).reduce((sum, path) => sum + statSync(join(dir, path)).size / 1000, 0);

async function ceiling(redis, pages) {
  const args = [script('cluster/replay.mjs'), JSON.stringify({ url: redis, pages, ...REPLAY })];
  const { match, stop } = await start(process.execPath, args, /replaying (\S+)\n/);
  const client = new Redis(redis);
  console.log(`\n${REPLAY.workers} workers replay ${pages} captures, ${REPLAY.concurrency} at once each.`);
  const costs = ['Coordinator CPU', 'Redis CPU', 'Into Redis', 'On disk'].map((name) => `${name} a page`);
  heading('Crawl', 'Pages/s', 'In the last quarter', ...costs);
  const crawls = { 'No topic': {}, 'With a topic': { topic: [300, 700].map(wordOf).join(' '), tunnel: pages } };
  for (const [name, options] of Object.entries(crawls)) {
    const before = await spentSoFar(client);
    const { out, rate, rateOfLast } = await timeCrawl(match[1], pages, { redis, render: 'never', ...options });
    const after = await spentSoFar(client);
    const each = (key, unit) => `${((after[key] - before[key]) / pages).toFixed(1)} ${unit}`;
    const rates = [rate, rateOfLast(Math.floor(pages / 4))].map(Math.round);
    const disk = `${(kilobytesIn(out) / pages).toFixed(1)} kB`;
    row(name, ...rates, each('coordinatorMs', 'ms'), each('redisMs', 'ms'), each('redisKb', 'kB'), disk);
  }
  const [redisMb, ownMb] = [(await spentSoFar(client)).redisPeakMb, process.resourceUsage().maxRSS / 1000];
  console.log(`\nPeak memory: Redis ${Math.round(redisMb)} MB, the coordinator ${Math.round(ownMb)} MB.`);
  client.disconnect();
  await stop();
}

console.log(`Cluster: ${cpus().length} cores (${cpus()[0].model}), Node ${process.versions.node}`);
const redis = await startRedis();
if (flags.only !== 'ceiling') await scaling(redis);
if (flags.only !== 'scaling') await ceiling(redis, Number(flags.pages));
process.exit();
