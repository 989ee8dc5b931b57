/** The pool of `--render never`, which loads neither Crawlee nor Playwright. */
import type { VisitSource } from '../model.js';
import { defaultConcurrency } from './concurrency.js';
import { clientWithFallback } from './http/client.js';
import { fetchAndRead } from './http/load.js';
import { Readers } from './http/readers.js';
import type { Machine, RenderSettings } from './settings.js';
import { type SessionKeeper, withSessions } from './sign-in/sessions.js';
import { type Fetch, VisitRunner } from './visit-runner.js';

/** A source need not say that a host's delay has passed, so it is also asked this often. */
const POLL_MS = 500;

export async function visitAll(source: VisitSource, settings: RenderSettings, machine: Machine): Promise<void> {
  const { signal, concurrency = defaultConcurrency() } = machine;
  const client = clientWithFallback(settings.identity, machine);
  const http = { settings, client, signal, readers: new Readers() };
  const fetch: Fetch = (visit, started) => fetchAndRead(visit, started, http);
  const keeper: SessionKeeper = {
    signIn: async (account) => (await import('./sign-in/own-browser.js')).signInOnce(account, settings, machine),
  };
  const runner = new VisitRunner(source, withSessions(fetch, client.cookies, keeper));
  let running = 0;
  let timer: NodeJS.Timeout | undefined;
  let wake = (): void => {};
  source.onChange(() => wake());

  async function work(): Promise<void> {
    while (!runner.isOver && (running > 0 || !source.done())) {
      const changed = new Promise<void>((resolve) => {
        wake = resolve;
        timer = setTimeout(resolve, POLL_MS);
      });
      while (running < concurrency) {
        const visit = source.take();
        if (!visit) break;
        running++;
        void runner.run(visit).then(() => {
          running--;
          wake();
        });
      }
      if (running > 0 || !source.done()) await changed;
      clearTimeout(timer);
    }
  }

  try {
    await runner.supervise(signal, work);
  } finally {
    clearTimeout(timer);
    await Promise.all([client.close(), http.readers.close()]);
  }
}
