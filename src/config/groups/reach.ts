/** Options that say where a crawl starts, how far it goes and where it is kept. */
import { seedUrl } from '../seeds.js';
import { count, duration, list, oneOf, option, parsed, pattern, text, toggle } from '../values.js';

export const SCOPES = ['page', 'listing', 'prefix', 'host', 'domain', 'any'] as const;
const SITEMAP_USES = ['include', 'skip', 'only'] as const;

export const reachOptions = {
  seeds: list(parsed<string, string | URL>('an http or https URL', (input) => seedUrl(String(input)))).describe(
    'the URLs to start from',
  ),
  seedFile: option(text().optional(), {
    flag: '--seed-file <file>',
    help: 'URLs, one a line; # starts a comment; - is standard input',
    local: true,
  }),
  out: option(text().optional(), {
    flag: '-o, --out <dir>',
    help: "the crawl's folder",
    shown: 'storage/<host>-<date-time>',
    local: true,
  }),
  scope: option(oneOf(SCOPES).default('host'), {
    flag: '--scope <scope>',
    help: 'which links are followed, relative to the seeds',
    choices: SCOPES,
    shown: 'host',
  }),
  include: option(list(pattern()), {
    flag: '--include <regex>',
    help: 'follow only URLs that match',
    repeatable: true,
  }),
  exclude: option(list(pattern()), { flag: '--exclude <regex>', help: 'skip URLs that match', repeatable: true }),
  ignoreParam: option(list(text()), {
    flag: '--ignore-param <name>',
    help: 'a query parameter that makes no new page',
    repeatable: true,
  }),
  maxPages: option(count(1).optional(), { flag: '--max-pages <n>', help: 'most URLs to visit', resumable: true }),
  depth: option(count(0).optional(), { flag: '--depth <n>', help: 'most links away from a seed', resumable: true }),
  timeLimit: option(duration(1).optional(), {
    flag: '--time-limit <duration>',
    help: 'end the run after this long',
    resumable: true,
  }),
  sitemap: option(oneOf(SITEMAP_USES).default('include'), {
    flag: '--sitemap <use>',
    help: 'whether sitemaps add URLs, or replace following links',
    choices: SITEMAP_USES,
    shown: 'include',
  }),
  exhaustive: option(toggle().default(false), {
    flag: '--exhaustive',
    help: 'set aside no pattern of addresses, even if its pages give nothing new',
    resumable: true,
  }),
  ignoreRobots: option(toggle().default(false), {
    flag: '--ignore-robots',
    help: 'disregard robots.txt, meta robots and X-Robots-Tag',
  }),
  allowPrivate: option(toggle().default(false), {
    flag: '--allow-private',
    help: 'let a public site lead to private and loopback addresses',
  }),
  publicOnly: option(toggle().default(false), {
    flag: '--public-only',
    help: 'reach no private or loopback address, even if a seed has one',
  }),
  overrule: option(list(pattern()), {
    flag: '--overrule <regex>',
    help: 'visit and save URLs that match, even if they look like an action, a trap, a wall or an empty page',
    repeatable: true,
    resumable: true,
  }),
  allowUnsafe: option(toggle().default(false), {
    flag: '--allow-unsafe',
    help: 'follow links that look like actions, and let pages send writes as they load',
  }),
};
