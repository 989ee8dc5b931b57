import { createRequire } from 'node:module';

export const VERSION: string = createRequire(import.meta.url)('../package.json').version;

/** The name by which robots.txt and meta robots address this crawler. */
export const ROBOTS_TOKEN = 'dowser';

export const DEFAULT_USER_AGENT = `Mozilla/5.0 (compatible; ${ROBOTS_TOKEN}/${VERSION})`;
