// Runs `dowser ui` and talks to it as a script would.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

const BIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const TIMEOUT_MS = 40_000;

/** Gives the first truthy value of `condition`. */
export async function eventually<T>(condition: () => T | Promise<T>) {
  for (const end = Date.now() + TIMEOUT_MS; Date.now() < end; await sleep(40)) {
    const value = await condition();
    if (value) return value as NonNullable<T>;
  }
  throw new Error(`this never came true: ${condition}`);
}

export type Dashboard = Awaited<ReturnType<typeof openDashboard>>;

export async function openDashboard(storage: string, ...flags: string[]) {
  const child = spawn(process.execPath, [BIN, 'ui', '--port', '0', '--storage', storage, ...flags]);
  const exited = once(child, 'exit');
  let stderr = '';
  child.stderr.on('data', (part) => (stderr += part));
  const origin = await eventually(() => {
    if (child.exitCode !== null) throw new Error(`the dashboard ended: ${stderr}`);
    return /http:\/\/[^/]+/.exec(stderr)?.[0];
  });
  async function call(method: string, path: string, body?: object) {
    const response = await fetch(`${origin}/api${path}`, { method, body: JSON.stringify(body) });
    return { status: response.status, body: await response.json() };
  }
  const get = async (path: string) => (await call('GET', path)).body;
  return {
    origin,
    storage,
    call,
    get,
    /** Starts a crawl that needs no browser, and gives its path in the API. */
    async start(seed: string, options: object = {}) {
      const { body } = await call('POST', '/crawls', { seeds: [seed], render: 'never', delay: 0, ...options });
      if (!body.id) throw new Error(body.error);
      return `/crawls/${body.id}`;
    },
    reaches: (crawl: string, phase: string) =>
      eventually(async () => {
        const now = await get(crawl);
        if (now.phase === 'error' && phase !== 'error') throw new Error(now.error);
        return now.phase === phase && now;
      }),
    async close(signal: NodeJS.Signals = 'SIGTERM') {
      child.kill(signal);
      await exited;
    },
  };
}
