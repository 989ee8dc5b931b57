/** Loads Crawlee without the proxy that it would open on every interface. The browser never uses that proxy here. */
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

function load(): typeof import('@crawlee/playwright') {
  const { Server } = createRequire(require.resolve('@crawlee/browser-pool'))('proxy-chain');
  const { listen } = Server.prototype;
  Server.prototype.listen = async (): Promise<void> => {};
  try {
    return require('@crawlee/playwright');
  } finally {
    Server.prototype.listen = listen;
  }
}

export const crawlee = load();
