/** Finds a site's choice of languages, which a reader leaves alone. The names come from the runtime's locale data. Pure. */
import { LRUCache } from 'lru-cache';
import { groupBy } from '../../group-by.js';
import type { Control } from '../page/agent/explore/controls.js';

const LETTERS = [...'abcdefghijklmnopqrstuvwxyz'];
const namesByLocale = new LRUCache<string, ReadonlySet<string>>({ max: 20 });
let codes: string[] | undefined;

/** Without flags, and without a region or a script in brackets. */
const bareName = (label: string): string =>
  label
    .replace(/[(（].*/, '')
    .replace(/^\P{L}+|[^\p{L}\p{M}]+$/gu, '')
    .toLowerCase();

/** What languages are called in `locale`, or with none, what each calls itself. */
function namesIn(locale = ''): ReadonlySet<string> {
  codes ??= Intl.DisplayNames.supportedLocalesOf([
    ...LETTERS.flatMap((a) => LETTERS.map((b) => a + b)),
    'zh-Hans',
    'zh-Hant',
  ]);
  const nameOf = (code: string): string => new Intl.DisplayNames(locale || code, { type: 'language' }).of(code) ?? '';
  const names = namesByLocale.get(locale) ?? new Set(codes.map(nameOf).map(bareName));
  namesByLocale.set(locale, names);
  return names;
}

/** Leaves out the controls of the site's frame that name a language, and all of a kind that mostly does. */
export function withoutLanguageChoices(controls: readonly Control[], pageLanguage: string): readonly Control[] {
  const inFrame = controls.filter(({ inMenu, role }) => inMenu && role !== 'chosen' && role !== 'open');
  if (!inFrame.length) return controls;
  const lists = [undefined, 'en', /^[a-z]{2,3}\b/i.exec(pageLanguage)?.[0]].map((locale) => namesIn(locale));
  const choices = new Set(
    [...groupBy(inFrame, ({ kind }) => kind).values()].flatMap((alike) => {
      const named = alike.filter(({ label }) => lists.some((names) => names.has(bareName(label))));
      return named.length > alike.length / 2 ? alike : named;
    }),
  );
  return controls.filter((control) => !choices.has(control));
}
