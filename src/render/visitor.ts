/** Chooses how each visit is made. */
import type { Capture, Visit } from '../model.js';
import type { HttpClient } from '../net/http-client.js';
import type { Launcher } from './browser/launcher.js';
import { Consent } from './explore/consent.js';
import { Lessons } from './explore/lessons.js';
import { Views } from './explore/views.js';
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
  readonly consent: Consent;
  readonly lessons: Lessons;
  readonly views: Views;
}

export class Visitor {
  private readonly means: Means;

  constructor(given: Omit<Means, 'consent' | 'lessons' | 'views'>) {
    this.means = { ...given, consent: new Consent(), lessons: new Lessons(), views: new Views() };
  }

  /** A page's fault is a failure capture. This throws only when the crawl cannot go on. */
  async visit(visit: Visit, started: () => void): Promise<Capture> {
    const { settings } = this.means;
    if (settings.render === 'never') return loadOverHttp(visit, started, this.means);
    return loadInFull(visit, started, this.means);
  }
}
