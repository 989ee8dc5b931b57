/** What a user may want from a crawl, each with the few options that it needs. */

import type { Purpose } from '../../../workspace/folders.js';
import type { Values } from './values.js';
import { GIVEN } from './values.js';

export interface Job {
  readonly name: string;
  readonly about: string;
  /** The keys of the options that it shows, each with an example. */
  readonly fields: Readonly<Record<string, string>>;
  /** What it turns on, until the user says otherwise. */
  readonly presets?: Values;
}

const LIMITS = { maxPages: 'such as 500', timeLimit: 'such as 30m' };
const PART = { include: 'such as /docs/', exclude: 'such as /tag/' };

export const JOBS: Readonly<Record<Purpose, Job>> = {
  site: {
    name: 'Save a site',
    about: 'The text of every page, to search or export',
    fields: { ...PART, maxPages: LIMITS.maxPages },
  },
  topic: {
    name: 'Find pages on a topic',
    about: 'The most relevant pages first',
    fields: { topic: 'such as river otters', ...LIMITS },
  },
  table: {
    name: 'Scrape a table',
    about: 'A row for each entry of a list',
    fields: { maxPages: 'such as 100' },
    presets: { scope: 'listing' },
  },
  copy: {
    name: 'Keep an offline copy',
    about: 'Pages that open from your disk',
    fields: { ...PART, maxPages: LIMITS.maxPages },
    presets: { archive: GIVEN },
  },
  problems: {
    name: 'Check for problems',
    about: 'Broken links, images and scripts',
    fields: { ...PART, maxPages: LIMITS.maxPages },
    presets: { audit: GIVEN },
  },
  watch: {
    name: 'Watch for changes',
    about: 'What is new, changed or gone',
    fields: { include: 'such as /pricing', screenshot: '' },
  },
};
