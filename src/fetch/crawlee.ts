/** Loads Crawlee without two side effects: a proxy open on every interface, and signal handlers. Neither is used here. */
import { createRequire } from 'node:module';
import { loadCrawleeCore, pathOf, withDisabled } from './crawlee-core.js';

const require = createRequire(import.meta.url);

function load(): typeof import('@crawlee/playwright') {
  const { Server } = require(pathOf(['@crawlee/browser-pool'], 'proxy-chain'));
  return withDisabled(Server.prototype, 'listen', () => {
    loadCrawleeCore();
    return require('@crawlee/playwright');
  });
}

export const crawlee = load();
