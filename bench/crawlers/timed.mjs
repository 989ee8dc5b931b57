// Times a whole crawling process, from its start to its exit, and counts the complete pages that it stored.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { openCrawl } from '../../dist/index.js';

async function timed(site, script, args, read, watch) {
  const cwd = mkdtempSync(join(tmpdir(), 'dowser-bench-'));
  try {
    const begun = performance.now();
    const child = spawn(process.execPath, [fileURLToPath(new URL(script, import.meta.url)), ...args.map(String)], {
      cwd,
      stdio: ['ignore', 'ignore', 'pipe'],
      timeout: 1_800_000,
    });
    const said = child.stderr.toArray();
    watch?.(child);
    const [code] = await once(child, 'close');
    const seconds = (performance.now() - begun) / 1000;
    if (code !== 0) throw new Error(`${script} exited with ${code}: ${Buffer.concat(await said)}`);
    const records = read(cwd);
    const complete = site.countComplete(records);
    return { complete, seconds, rate: complete / seconds, records };
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

export function timeCrawlee(site, concurrency, peer = 'rendering') {
  return timed(site, 'crawlee.mjs', [peer, site.url, concurrency, site.scope ?? ''], (cwd) => {
    const dataset = join(cwd, 'storage/datasets/default');
    return readdirSync(dataset).map((name) => JSON.parse(readFileSync(join(dataset, name), 'utf8')));
  });
}

/** How many records came by each way. */
export function waysOf(records) {
  const ways = {};
  for (const { fetchedBy } of records) ways[fetchedBy] = (ways[fetchedBy] ?? 0) + 1;
  return JSON.stringify(ways);
}

/** Like the baseline, it has no delay and no limit for the host. */
export function timeDowser(site, flags, watch) {
  const args = ['crawl', site.url, '--out', 'crawl', '--delay', '0ms', '--host-concurrency', 64, ...flags];
  const read = (cwd) => {
    const stored = openCrawl(join(cwd, 'crawl'));
    const records = Array.from(stored.pages(), ({ html: _, ...record }) => record);
    stored.close();
    return records;
  };
  return timed(site, '../../dist/cli/main.js', args, read, watch);
}
