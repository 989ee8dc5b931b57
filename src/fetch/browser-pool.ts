/** The pool that renders. Chromium starts on another core while the rest of the code loads. */
import type { VisitSource } from '../model.js';
import { HttpClient } from '../net/http-client.js';
import { Launcher } from './browser/launcher.js';
import type { Machine, RenderSettings } from './settings.js';

export async function visitAll(source: VisitSource, settings: RenderSettings, machine: Machine): Promise<void> {
  const client = new HttpClient(settings.identity, machine.resolver);
  const launcher = new Launcher(settings, machine, client);
  try {
    if (!source.done()) launcher.startEarly();
    const { runPool } = await import('./crawlee-pool.js');
    await runPool(source, settings, machine, { client, launcher });
  } finally {
    await Promise.all([launcher.close(), client.close()]);
  }
}
