/** Options that say which pages are worth keeping. */
import { seedUrl } from '../seeds.js';
import { count, list, option, parsed, share, text, toggle } from '../values.js';

/** As an example page, it stands for all the seeds. */
export const THE_SEEDS = 'seeds';

const example = parsed<string, string | URL>(`an http or https URL, or "${THE_SEEDS}"`, (input) =>
  input === THE_SEEDS ? input : seedUrl(String(input)),
);

export const focusOptions = {
  topic: option(text().optional(), {
    flag: '--topic <words>',
    help: 'what to look for; pages that are likely to be about it go first',
  }),
  like: option(list(example), {
    flag: '--like <url>',
    help: `a page that shows what to look for, or "${THE_SEEDS}"`,
    repeatable: true,
  }),
  minRelevance: option(share().default(0), {
    flag: '--min-relevance <x>',
    help: 'discard pages that are less relevant, from 0 to 1',
    shown: '0',
  }),
  minLinkScore: option(share().default(0), {
    flag: '--min-link-score <x>',
    help: 'do not visit links that score less, from 0 to 1',
    shown: '0',
  }),
  tunnel: option(count(0).default(2), {
    flag: '--tunnel <n>',
    help: 'how many pages in a row under --min-relevance still have their links followed',
    shown: '2',
  }),
  keepDuplicates: option(toggle().default(false), {
    flag: '--keep-duplicates',
    help: 'save pages whose content was saved under another URL',
  }),
};
