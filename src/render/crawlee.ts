/** Loads Crawlee without two side effects: a proxy open on every interface, and signal handlers. Neither is used here. */
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

/** The very copy of a package that the last of `owners` gets. */
const dependencyOf = (owners: readonly string[], name: string): ReturnType<NodeJS.Require> =>
  owners.reduce((from, owner) => createRequire(from.resolve(owner)), require)(name);

function load(): typeof import('@crawlee/playwright') {
  const { Server } = dependencyOf(['@crawlee/browser-pool'], 'proxy-chain');
  const { listen } = Server.prototype;
  const handlers = process.listenerCount('SIGINT');
  Server.prototype.listen = async (): Promise<void> => {};
  try {
    return require('@crawlee/playwright');
  } finally {
    Server.prototype.listen = listen;
    // They would tidy the lock files of Crawlee's disk storage. They come back if the host program asks for them.
    if (process.listenerCount('SIGINT') > handlers)
      dependencyOf(['@crawlee/core', '@crawlee/memory-storage', 'proper-lockfile'], 'signal-exit').unload();
  }
}

export const crawlee = load();
