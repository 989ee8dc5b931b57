/** A crawl's options, as its folder keeps them: no hooks, absolute paths, and credentials set apart. */
import { resolve } from 'node:path';
import { OPTION_LIST, type Options, parseOptions } from '../config/options.js';
import { UsageError } from '../errors.js';
import type { Meta } from '../store/meta.js';
import { loadSecrets, saveSecrets } from '../store/secrets.js';

const SECRET_KEYS: readonly string[] = OPTION_LIST.filter(({ secret }) => secret).map(({ key }) => key);
const PATH_KEYS: readonly string[] = OPTION_LIST.filter(({ local }) => local).map(({ key }) => key);
const FIXED_KEYS: readonly string[] = [
  'seeds',
  ...OPTION_LIST.filter(({ resumable }) => !resumable).map(({ key }) => key),
];
/** They say how one run was started, not what the crawl is. */
const UNSTORED_KEYS = ['out', 'seedFile', 'signal'];

function withoutCredentials(href: string): string {
  return Object.assign(new URL(href), { username: '', password: '' }).href;
}

export function storeOptions(meta: Meta, options: Options): void {
  const open: Record<string, unknown> = {};
  const secrets: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(options)) {
    if (value === undefined || typeof value === 'function' || UNSTORED_KEYS.includes(key)) continue;
    (SECRET_KEYS.includes(key) ? secrets : open)[key] = PATH_KEYS.includes(key) ? resolve(String(value)) : value;
  }
  open.seeds = options.seeds.map(withoutCredentials);
  if (String(open.seeds) !== String(options.seeds)) secrets.seeds = options.seeds;
  const hasSecrets = Object.keys(secrets).length > 0;
  if (hasSecrets) saveSecrets(meta.get('id') ?? '', secrets);
  const hooks = Object.entries(options).flatMap(([key, value]) => (typeof value === 'function' ? key : []));
  meta.set({ options: open, hasSecrets, hooks });
}

/** The stored options with `changes` on top. Hooks are not stored, so a resumed crawl must be given them again. */
export function restoreOptions(
  meta: Meta,
  { withoutHooks, ...changes }: Record<string, unknown>,
  label?: (key: string) => string,
): Options {
  const given = Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined));
  const fixed = Object.keys(given).find((key) => FIXED_KEYS.includes(key));
  if (fixed) throw new UsageError(`${label?.(fixed) ?? fixed} cannot be changed once a crawl has begun`);
  const missing = withoutHooks ? [] : (meta.get('hooks') ?? []).filter((key) => !(key in given));
  if (missing.length) {
    throw new UsageError(
      `a program ran this crawl with ${missing.join(' and ')}, and a folder cannot hold a function. ` +
        `Pass ${missing.length > 1 ? 'them' : 'it'} again, or go on without by ${label ? '--without-hooks' : 'withoutHooks: true'}`,
    );
  }
  const secrets = meta.get('hasSecrets') ? loadSecrets(meta.get('id') ?? '') : {};
  if (!secrets && !SECRET_KEYS.some((key) => key in given)) {
    throw new UsageError(
      'this crawl was given credentials or a proxy, which its folder does not hold; give them again',
    );
  }
  const all = Object.entries({ ...meta.get('options'), ...secrets, ...given });
  // A change to `null` lifts a limit, or restores a default.
  return parseOptions(Object.fromEntries(all.filter(([, value]) => value !== null)), label);
}
