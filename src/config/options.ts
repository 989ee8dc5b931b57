/** The one schema behind the flags, the config file, the library and the dashboard. */
import { z } from 'zod';
import { UsageError } from '../errors.js';
import { deviceOf } from './devices.js';
import { captureOptions } from './groups/captures.js';
import { clusterOptions } from './groups/cluster.js';
import { focusOptions } from './groups/focus.js';
import { identityOptions } from './groups/identity.js';
import { orderOptions } from './groups/order.js';
import { paceOptions } from './groups/pace.js';
import { reachOptions } from './groups/reach.js';
import { renderingOptions } from './groups/rendering.js';
import { scrapingOptions } from './groups/scraping.js';
import { needsBrowser } from './rules.js';
import { fieldNeedingItem, selectorOfField } from './selectors.js';
import type { Resumable } from './values.js';
import { type OptionInfo, optionInfo } from './values.js';

const GROUPS: Record<string, Record<string, z.ZodType>> = {
  Reach: reachOptions,
  Order: orderOptions,
  Focus: focusOptions,
  Pace: paceOptions,
  Rendering: renderingOptions,
  Captures: captureOptions,
  Scraping: scrapingOptions,
  Identity: identityOptions,
  Cluster: clusterOptions,
};

const schema = z.strictObject({
  ...reachOptions,
  ...orderOptions,
  ...focusOptions,
  ...paceOptions,
  ...renderingOptions,
  ...captureOptions,
  ...scrapingOptions,
  ...identityOptions,
  ...clusterOptions,
  signal: z
    .instanceof(AbortSignal, { error: 'expected an AbortSignal' })
    .optional()
    .describe('stops the crawl when it aborts; the crawl can be resumed'),
});

/** Options as a caller gives them. */
export type CrawlOptions = z.input<typeof schema>;
/** Options with their defaults filled in: durations in milliseconds, sizes in bytes. */
export type Options = z.output<typeof schema>;

type Shape = typeof schema.shape;
export type ResumableKey = { [Key in keyof Shape]: Shape[Key] extends Resumable ? Key : never }[keyof Shape];

/** The help of every option, which the build writes into the declaration of `CrawlOptions`. */
export function helpByKey(): Record<string, string> {
  const helpOf = (value: z.ZodType): string => {
    const { help = value.description ?? '', shown, flag } = optionInfo.get(value) ?? {};
    const effect = /^--no-\S+$/.test(flag ?? '') ? `if false, ${help}` : help;
    return shown ? `${effect}. Default: ${shown}` : effect;
  };
  return Object.fromEntries(Object.entries(schema.shape).map(([key, value]) => [key, helpOf(value)]));
}

export interface OptionEntry extends OptionInfo {
  readonly key: keyof Options;
  readonly group: string;
}

/** Every option that has a flag, in the order of the help text. */
export const OPTION_LIST: readonly OptionEntry[] = Object.entries(GROUPS).flatMap(([group, shape]) =>
  Object.entries(shape).flatMap(([key, value]) => {
    const info = optionInfo.get(value);
    return info ? [{ ...info, key: key as keyof Options, group }] : [];
  }),
);

/** A device brings the size of its window, unless one was given. */
function withDeviceWindow(options: Options, given: CrawlOptions): Options {
  const device = given.viewport === undefined ? deviceOf(options.device) : undefined;
  return device ? { ...options, viewport: device.viewport } : options;
}

/** Where a fault lies within an option that has parts: "in [0].steps[1], ". */
function placeOf([, ...path]: readonly PropertyKey[]): string {
  const parts = path.map((part) => (typeof part === 'number' ? `[${part}]` : `.${String(part)}`));
  return `in ${parts.join('')}, `;
}

/** What is wrong with options that are each right by itself. */
function faultsOf({ item, extract, rowExtract, rules, render, capture, beforeLoad }: Options): Record<string, string> {
  const faults: Record<string, string> = {};
  const name = item ? undefined : fieldNeedingItem(extract);
  if (name)
    faults.extract = `"${name}=${selectorOfField(extract[name] ?? '')}" reads an item's own attribute, but no item is given`;
  if (Object.keys(rowExtract).length && !item && !rules.some((rule) => rule.item))
    faults.rowExtract = 'it reads the page that each item links to, but no item is given';
  if (render === 'never' && capture.length)
    faults.render = "only a browser makes a page's own requests, to capture their answers";
  if (render === 'never' && beforeLoad) faults.render = 'beforeLoad needs the browser';
  if (render === 'never' && rules.some(needsBrowser)) faults.render = 'a rule with steps or waitFor needs the browser';
  return faults;
}

/** Checks `input`, or throws a UsageError that names each option at fault, as `label` spells it, and its value. */
export function parseOptions(input: unknown, label: (key: string) => string = (key) => key): Options {
  const result = schema.safeParse(input, { reportInput: true });
  const fields = result.success ? faultsOf(result.data) : {};
  if (result.success && !Object.keys(fields).length) return withDeviceWindow(result.data, input as CrawlOptions);
  for (const issue of result.error?.issues ?? []) {
    if (issue.code === 'unrecognized_keys' && !issue.path.length) {
      for (const key of issue.keys) fields[key] = 'there is no such option';
      continue;
    }
    const key = String(issue.path[0] ?? 'options');
    const isSecret = OPTION_LIST.some((entry) => entry.key === key && entry.secret);
    const got = issue.code === 'unrecognized_keys' ? issue.keys.join(', ') : issue.input;
    const shown = typeof got === 'string' ? `"${got}"` : (JSON.stringify(got) ?? 'nothing');
    if (isSecret) fields[key] = issue.message;
    else if (key === 'rules') fields[key] ??= `${placeOf(issue.path)}${issue.message}, but got ${shown}`;
    else if (fields[key]?.startsWith(issue.message)) fields[key] += ` and ${shown}`;
    else fields[key] = `${issue.message}, but got ${shown}`;
  }
  const lines = Object.entries(fields).map(([key, problem]) => `${label(key)}: ${problem}`);
  throw new UsageError(lines.join('\n'), fields);
}
