/** The way in to fetching. It loads only the pool that the settings call for. */
import type { VisitSource } from '../model.js';
import type { Machine, RenderSettings } from './settings.js';

/** Visits all that the source gives. Resolves when it is done or the signal aborts, with the browser closed. */
export async function renderAll(source: VisitSource, settings: RenderSettings, machine: Machine): Promise<void> {
  const { visitAll } = await (settings.render === 'never' ? import('./http-pool.js') : import('./browser-pool.js'));
  await visitAll(source, settings, machine);
}
