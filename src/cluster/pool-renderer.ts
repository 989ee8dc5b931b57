import { requireBrowser } from '../fetch/browser/find.js';
import { renderAll } from '../fetch/pool.js';
import type { Machine } from '../fetch/settings.js';
import { analysingSource } from './analysing-source.js';
import type { Renderer } from './worker-session.js';

/** A worker renders with the same pool as a local crawl. */
export function poolRenderer(machine: Pick<Machine, 'concurrency' | 'browser' | 'onNoSandbox'>): Renderer {
  return {
    async check({ render }): Promise<void> {
      if (render !== 'never') await requireBrowser(machine.browser);
    },
    render: (source, settings, signal) => renderAll(analysingSource(source), settings, { ...machine, signal }),
  };
}
