/** Loads Crawlee without two side effects: a proxy open on every interface, and signal handlers. Neither is used here. */
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

/** The very copy of a package that the last of `owners` gets. */
const pathOf = (owners: readonly string[], name: string): string =>
  owners.reduce((from, owner) => createRequire(from.resolve(owner)), require).resolve(name);

/** Runs `work` with one property of an object replaced. */
function withStandIn<T>(owner: Record<string, unknown>, key: string, standIn: unknown, work: () => T): T {
  const original = owner[key];
  owner[key] = standIn;
  try {
    return work();
  } finally {
    owner[key] = original;
  }
}

function load(): typeof import('@crawlee/playwright') {
  const { Server } = require(pathOf(['@crawlee/browser-pool'], 'proxy-chain'));
  // Through this, Crawlee's disk storage would tidy its lock files. Loading it installs nothing; calling it does.
  const onExit = pathOf(['@crawlee/core', '@crawlee/memory-storage', 'proper-lockfile'], 'signal-exit');
  require(onExit);
  const nothing = async (): Promise<void> => {};
  return withStandIn(Server.prototype, 'listen', nothing, () =>
    withStandIn(require.cache[onExit] as { exports: unknown }, 'exports', nothing, () =>
      require('@crawlee/playwright'),
    ),
  );
}

export const crawlee = load();
