/** Loads Crawlee's core without its signal handlers, which belong to the program that uses Dowser. */
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

/** The very copy of a package that the last of `owners` gets. */
export const pathOf = (owners: readonly string[], name: string): string =>
  owners.reduce((from, owner) => createRequire(from.resolve(owner)), require).resolve(name);

/** Runs `work` with one method of an object doing nothing. */
export function withDisabled<T>(owner: Record<string, unknown>, method: string, work: () => T): T {
  const original = owner[method];
  owner[method] = async (): Promise<void> => {};
  try {
    return work();
  } finally {
    owner[method] = original;
  }
}

export function loadCrawleeCore(): typeof import('@crawlee/core') {
  // Through this, Crawlee's disk storage would tidy its lock files. Loading it installs nothing; calling it does.
  const onExit = pathOf(['@crawlee/core', '@crawlee/memory-storage', 'proper-lockfile'], 'signal-exit');
  require(onExit);
  return withDisabled(require.cache[onExit] as { exports: unknown }, 'exports', () => require('@crawlee/core'));
}
