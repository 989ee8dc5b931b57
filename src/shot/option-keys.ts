/** The crawl options that bear on a single page. */
export const SHOT_OPTION_KEYS = [
  'timeout',
  'maxSize',
  'waitFor',
  'viewport',
  'locale',
  'browser',
  'screenshot',
  'device',
  'colorScheme',
  'pdf',
  'mhtml',
  'trace',
  'extract',
  'userAgent',
  'headers',
  'auth',
  'session',
  'proxy',
  'caFile',
  'insecure',
  'allowPrivate',
] as const;

export type ShotOptionKey = (typeof SHOT_OPTION_KEYS)[number];
