/** The crawl options that bear on reading one page. */
import type { identityOptions } from '../config/groups/identity.js';
import type { renderingOptions } from '../config/groups/rendering.js';
import type { CrawlOptions, OptionEntry } from '../config/options.js';
import type { ReadOptions } from '../export/options.js';

const GROUPS = ['Rendering', 'Identity'];
const KEYS = [
  'timeout',
  'retries',
  'maxSize',
  'item',
  'extract',
  'capture',
  'ignoreRobots',
  'allowPrivate',
  'publicOnly',
  'allowUnsafe',
] as const;

type Key = keyof typeof renderingOptions | keyof typeof identityOptions | (typeof KEYS)[number] | 'rules' | 'signal';
export type GetOptions = Pick<CrawlOptions, Key> & ReadOptions;

export const isGetOption = ({ key, group }: OptionEntry): boolean =>
  GROUPS.includes(group) || KEYS.some((each) => each === key);
