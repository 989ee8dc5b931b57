/** The crawl options that an agent may give. None runs code, names a file, gives credentials or lifts a guard. */
import { z } from 'zod';
import { SCOPES } from '../config/groups/reach.js';
import { OPTION_LIST, type Options } from '../config/options.js';

const texts = z.array(z.string());
/** Milliseconds or bytes, or a text with a unit. */
const amount = z.union([z.number(), z.string()]);

const TYPES = {
  topic: z.string(),
  like: texts,
  minRelevance: z.number(),
  minLinkScore: z.number(),
  tunnel: z.int(),
  keepDuplicates: z.boolean(),
  scope: z.enum(SCOPES),
  include: texts,
  exclude: texts,
  ignoreParam: texts,
  depth: z.int(),
  timeLimit: amount,
  sitemap: z.string(),
  strategy: z.string(),
  concurrency: z.int().max(32),
  hostConcurrency: z.int().max(32),
  delay: amount,
  timeout: amount,
  retries: z.int(),
  render: z.string(),
  waitFor: z.string(),
  exploreTime: amount,
  viewport: z.string(),
  device: z.string(),
  colorScheme: z.string(),
  locale: z.string(),
  screenshot: z.union([z.boolean(), z.string()]),
  item: z.string(),
  extract: z.record(z.string(), z.string()),
  rowExtract: z.record(z.string(), z.string()),
} satisfies { [key in keyof Options]?: z.ZodType };

function described([key, type]: [string, z.ZodType]): [string, z.ZodType] {
  const { help, choices, shown } = OPTION_LIST.find((entry) => entry.key === key) ?? {};
  return [
    key,
    type.optional().describe([help, choices?.join(', '), shown && `default: ${shown}`].filter(Boolean).join('; ')),
  ];
}

export const START_OPTIONS = z.strictObject(
  {
    ...Object.fromEntries(Object.entries(TYPES).map(described)),
    seeds: texts.min(1).max(100).describe('the URLs to start from'),
    maxPages: z.int().min(1).default(100).describe('most URLs to visit'),
    explore: z.boolean().optional().describe('scroll and click to reveal more of each page; default: true'),
  },
  {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `an agent cannot set ${issue.keys.join(', ')}. Leave that out, or ask the user to run "dowser crawl"`
        : undefined,
  },
);

export const RESUME_OPTIONS = {
  maxPages: z.int().min(1).optional().describe('the new most URLs to visit, those visited so far included'),
  ...Object.fromEntries(Object.entries({ depth: TYPES.depth, timeLimit: TYPES.timeLimit }).map(described)),
};
