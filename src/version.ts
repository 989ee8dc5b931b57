import { createRequire } from 'node:module';

export const VERSION: string = createRequire(import.meta.url)('../package.json').version;

/** The name by which robots.txt and meta robots address this crawler. */
export const ROBOTS_TOKEN = 'dowser';

/** It names the crawler, also when that acts as a device. */
export const userAgentOn = (device = 'Mozilla/5.0'): string => `${device} (compatible; ${ROBOTS_TOKEN}/${VERSION})`;
