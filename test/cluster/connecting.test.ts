import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { crawl, UsageError } from '../../dist/index.js';
import { command, scratch, startCommand } from '../rig/dowser.js';
import { doc, serve } from '../rig/site.js';
import { freePort, spawnWorker, startCrawl, startRedis, startWorker } from './rig.js';

const PASSWORD = 'hush@hush/7';
const withPassword = (url: string, user = '') => url.replace('//', `//${user}:${encodeURIComponent(PASSWORD)}@`);

async function startTlsRedis() {
  const [key, certificate] = ['key.pem', 'certificate.pem'].map((name) => join(scratch(), name));
  const subject = ['-subj', '/CN=redis', '-addext', 'subjectAltName=IP:127.0.0.1'];
  const newKey = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:prime256v1', '-nodes', '-keyout', key];
  execFileSync('openssl', ['req', '-x509', ...subject, ...newKey, '-out', certificate], { stdio: 'ignore' });
  const port = await freePort();
  const tls = ['--tls-port', port, '--tls-cert-file', certificate, '--tls-key-file', key, '--tls-auth-clients', 'no'];
  await startRedis([...tls, '--requirepass', PASSWORD]);
  return { url: withPassword(`rediss://127.0.0.1:${port}`), env: { NODE_EXTRA_CA_CERTS: certificate } };
}

test('a password and TLS work, and the password is neither printed nor put in the folder', async () => {
  const [{ url, env }, site] = await Promise.all([startTlsRedis(), serve({ '/': doc('home') })]);
  const worker = await spawnWorker(url, 'secure', env);
  const out = join(scratch(), 'crawl');
  const ended = await startCommand(['crawl', site.url(), '--out', out, '--redis', url, '--render', 'never'], { env })
    .ended;
  expect(ended).toMatchObject({ code: 0, stderr: expect.stringContaining('Worker secure: 1 page') });
  const files = readdirSync(out, { recursive: true, withFileTypes: true }).filter((each) => each.isFile());
  const stored = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1'));
  expect([ended.stdout, ended.stderr, worker.output.stderr, ...stored].join()).not.toContain('hush');
});

test.each([
  ['nothing listens', async () => withPassword(`redis://127.0.0.1:${await freePort()}`), /ECONNREFUSED/],
  ['the password is wrong', async () => withPassword((await startRedis(['--requirepass', 'x'])).url), /WRONGPASS/],
  ['the password is missing', async () => (await startRedis(['--requirepass', PASSWORD])).url, /NOAUTH/],
  ['the certificate is not trusted', async () => (await startTlsRedis()).url, /self.signed certificate/],
  ['the database does not exist', async () => `${(await startRedis()).url}/99`, /DB index is out of range/],
  ['it is a replica', async () => (await startRedis(['--replicaof', '127.0.0.1', await freePort()])).url, /READONLY/],
  [
    'the user may not use channels',
    async () => withPassword((await startRedis(['--user', 'u', 'on', `>${PASSWORD}`, '~*', '+@all'])).url, 'u'),
    /NOPERM/,
  ],
])('a crawl and a worker name the cause when %s', async (_what, urlOf, cause) => {
  const [redis, site] = await Promise.all([urlOf(), serve({})]);
  const { running } = startCrawl(site, { redis });
  for (const { message } of await Promise.all(
    [running.finished, startWorker(redis)].map((each) => each.catch((e) => e)),
  )) {
    expect(message).toMatch(/^cannot use Redis at rediss?:\/\/127\.0\.0\.1:\d+/);
    expect(message).toMatch(cause);
    expect(message).not.toContain('hush');
  }
  expect(existsSync(running.dir)).toBe(false);
});

test('the commands exit with 1 for a Redis that is not there, and with 2 for a malformed URL', async () => {
  const site = await serve({});
  const absent = withPassword(`redis://127.0.0.1:${await freePort()}`);
  const malformed = `redis://:${PASSWORD}#@127.0.0.1:port`;
  const ends = await Promise.all(
    [absent, malformed].flatMap((url) => [
      command('crawl', site.url(), '--redis', url),
      command('worker', '--redis', url),
    ]),
  );
  expect(ends.map(({ code }) => code)).toEqual([1, 1, 2, 2]);
  expect(ends[2].stderr).toContain('--redis: expected a URL such as redis://');
  expect(JSON.stringify(ends)).not.toContain('hush');
});

test('a worker of another version declines, and both sides name the versions', async () => {
  const root = fileURLToPath(new URL('../..', import.meta.url));
  const copy = scratch();
  const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  cpSync(join(root, 'dist'), join(copy, 'dist'), { recursive: true });
  symlinkSync(join(root, 'node_modules'), join(copy, 'node_modules'));
  writeFileSync(join(copy, 'package.json'), JSON.stringify({ ...manifest, version: '99.0.0' }));
  const [redis, site] = await Promise.all([startRedis(), serve({ '/': doc('home') })]);
  const { runWorker } = await import(join(copy, 'dist/cluster/worker.js'));
  const other = await startWorker(redis.url, { name: 'newer', run: runWorker });
  const { waitForNotice, notices, results } = startCrawl(site, { redis: redis.url });
  await waitForNotice(/worker newer cannot serve/);
  await startWorker(redis.url, { name: 'same' });
  expect((await results()).status.workers).toMatchObject([{ name: 'same', pages: 1 }]);
  for (const messages of [notices, other.notices])
    expect(messages.join()).toContain(`it runs dowser 99.0.0 and the coordinator ${manifest.version}`);
});

test('onPage is refused before anything is made or fetched', async () => {
  const [redis, site] = await Promise.all([startRedis(), serve({})]);
  const out = join(scratch(), 'crawl');
  const error = await crawl({ seeds: [site.url()], out, redis: redis.url, onPage() {} }).finished.catch((e) => e);
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message).toMatch(/^onPage: .*cannot travel to a worker/);
  expect([existsSync(out), site.seen]).toEqual([false, []]);
});
