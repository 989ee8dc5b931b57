/** Chooses how each visit is made. */
import type { Capture, Visit } from '../model.js';
import type { HttpClient } from '../net/http-client.js';
import type { Launcher } from './browser/launcher.js';
import { loadInFull } from './full-load.js';
import { loadOverHttp } from './http-load.js';
import type { Machine, RenderSettings } from './settings.js';
import type { Tabs } from './tab/tabs.js';

export interface Means {
  readonly settings: RenderSettings;
  readonly machine: Machine;
  readonly client: HttpClient;
  readonly tabs: Tabs;
  readonly launcher: Launcher;
}

export class Visitor {
  constructor(private readonly means: Means) {}

  /** A page's fault is a failure capture. This throws only when the crawl cannot go on. */
  async visit(visit: Visit, started: () => void): Promise<Capture> {
    const { settings } = this.means;
    if (settings.render === 'never') return loadOverHttp(visit, started, this.means);
    return loadInFull(visit, started, this.means);
  }
}
