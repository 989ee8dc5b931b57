/** The signals in a server's HTML by which a script could tell one page from another. Pure. */

import { type Element, isTag } from 'domhandler';
import { textContent } from 'domutils';
import type { Content } from '../../../model.js';
import type { RawPage } from './scripts.js';
import type { Vocabulary } from './vocabulary.js';

/** A box may hold a few words and still be waiting for a script. Any other element must be empty. */
const BOXES = /^(div|section|main|aside|article|nav|ul|ol|tbody|table|select|canvas)$|-/;
const HOLDS_NO_TEXT = /^(area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr|script|style)$/;
/** A page passes its settings to scripts in these elements, under a name that one of these attributes gives. */
const SETTINGS = { tags: /^(meta|input|data)$/, names: ['name', 'property', 'itemprop', 'id', 'class'] };
/** A script tests for these values whatever others their place has held. */
const SWITCH_VALUE = /^(0*\.?0*|-\d.*|true|false|yes|no|on|off|null|none)$/i;
/** Their classes often name the page, its author or its tags. */
const NAMED_FOR_THE_PAGE = /^(html|body|article)$/;
/** They are there for a script, or are often styled into lines, whether or not a script selects them by name. */
const ACTIVE_TAGS = /^(pre|button|select|canvas|form|template|noscript|iframe)$|-/;
/** An id with other signs is a place to link to, such as a method's signature. */
const PLAIN_NAME = /^[\w-]+$/;
const PLACEHOLDER_CHARS = 40;
const HTML_NAMESPACE = 'http://www.w3.org/1999/xhtml';

const plain = (text: string): string => text.slice(0, 100).replace(/\d+/g, (digits) => (Number(digits) ? '1' : '0'));

/** A named box with nothing in it, or only a few words such as "Loading", is where a script would draw. */
export function mountSignal(element: Element, vocabulary: Vocabulary, template: string): string | undefined {
  const { name, attribs, children } = element;
  if (HOLDS_NO_TEXT.test(name) || element.namespace !== HTML_NAMESPACE || children.some(isTag)) return undefined;
  if (textContent(element).trim().length > (BOXES.test(name) ? PLACEHOLDER_CHARS : 0)) return undefined;
  const names = Object.entries(attribs).flatMap(([key, value]) => {
    if (key === 'class') return value.split(/\s+/).filter((each) => each && vocabulary.uses(each));
    // Most empty elements with an id, unless they are boxes, are places to link to.
    if (key === 'id')
      return (BOXES.test(name) ? vocabulary.uses(value) : vocabulary.looksUp(value)) ? `#${plain(value)}` : [];
    return key.startsWith('data-') && vocabulary.uses(key) ? `${key}=${value.slice(0, 100)}` : [];
  });
  return names.length ? `mount\n${name} ${names.join(' ')}\n${template}` : undefined;
}

/** Highlighted code has thousands of spans, and no script draws by them. */
function isInCode({ name, parent, attribs }: Element, vocabulary: Vocabulary): boolean {
  if (name !== 'span' || vocabulary.looksUp(attribs.id ?? '')) return false;
  let outer = parent;
  while (outer && isTag(outer) && (outer.name === 'span' || outer.name === 'div')) outer = outer.parent;
  return outer !== null && isTag(outer) && (outer.name === 'pre' || outer.name === 'code');
}

/** A menu often links to the open page as `#`, under its title. */
function controlSignal(element: Element, title: string): string | undefined {
  const { name, attribs } = element;
  const isScriptLink = name === 'a' && /^\s*(#?$|javascript:)/i.test(attribs.href ?? 'none');
  if (!isScriptLink && name !== 'button' && attribs.role !== 'button' && attribs.role !== 'tab') return undefined;
  const label = textContent(element).trim();
  // A generator leaves the address empty where it cannot resolve a reference, so such links may have any label.
  if (attribs.href === '') return `*control ${attribs.class ?? ''}\n${plain(label)}`;
  return `control\n${isScriptLink && label && title.includes(label) ? 'its title' : plain(label)}`;
}

/** A site has code in many languages, and those that no script names are all alike. */
function withoutLanguage(name: string, vocabulary: Vocabulary): string {
  const [, stem = '', language = ''] = /^(lang(?:uage)?-|)(.*)/s.exec(name) ?? [];
  return vocabulary.singlesOut(name) || vocabulary.singlesOut(language) ? name : stem;
}

/** Its slot may prove to take any value, but a value that a script may test for also stands for itself. */
function valueSignals(slot: string, value: string, vocabulary: Vocabulary): string[] {
  const text = value.trim().slice(0, 100);
  const signal = `${slot}\n${text}`;
  if (SWITCH_VALUE.test(text)) return [signal];
  return vocabulary.quotes(text) ? [signal, `*${signal}`] : [`*${signal}`];
}

/** The name by which a script reaches this very element, and so can read all that it holds. */
function handleOf({ name, attribs }: Element, vocabulary: Vocabulary): string | undefined {
  if (name === 'html' || name === 'body') return name;
  if (vocabulary.looksUp(attribs.id ?? '')) return `#${attribs.id}`;
  if (!SETTINGS.tags.test(name)) return undefined;
  const names = SETTINGS.names.flatMap((key) => attribs[key]?.split(/\s+/) ?? []);
  const used = names.find((each) => each && vocabulary.uses(each));
  return used && `${name}[${plain(used)}]`;
}

/** The values that scripts can read from an element that they name. A missing attribute is a value too. */
function settingSignals(element: Element, handle: string, vocabulary: Vocabulary): string[] {
  const { attribs, children } = element;
  const keys = Object.keys(attribs).filter((key) => key !== 'class' && key !== 'id' && vocabulary.uses(key));
  const signals = keys.flatMap((key) => valueSignals(`setting ${handle} ${key}`, attribs[key] as string, vocabulary));
  const text = children.some(isTag) ? '' : textContent(element);
  if (text && text.length <= PLACEHOLDER_CHARS) signals.push(...valueSignals(`setting ${handle}`, text, vocabulary));
  return [...signals, `setting ${handle}\n${keys.sort().join(' ')}`];
}

function addElementSignals(
  element: Element,
  vocabulary: Vocabulary,
  places: ReadonlySet<string>,
  signals: Set<string>,
  seen: Set<string>,
): void {
  const { name, attribs } = element;
  const isNew = (key: string): boolean => seen.size < seen.add(key).size;
  if (isNew(name) && (ACTIVE_TAGS.test(name) || vocabulary.selects(name))) signals.add(`tag\n${name}`);
  for (const key in attribs) {
    const value = attribs[key] as string;
    if (key === 'class') {
      const slot = NAMED_FOR_THE_PAGE.test(name) ? `*class ${name}` : 'class';
      if (isNew(`${slot} ${value}`))
        for (const each of value.split(/\s+/)) {
          if (!each || !vocabulary.uses(each)) continue;
          if (slot !== 'class' && vocabulary.singlesOut(each)) signals.add(`class\n${each}`);
          signals.add(`${slot}\n${plain(/^lang(uage)?-/.test(each) ? withoutLanguage(each, vocabulary) : each)}`);
        }
    } else if (key === 'id') {
      const isPlace = places.has(value);
      if (vocabulary.looksUp(value) || (!isPlace && vocabulary.singlesOut(value))) signals.add(`id\n${plain(value)}`);
      if (!isPlace && PLAIN_NAME.test(value) && vocabulary.uses(value)) signals.add(`*id ${name}\n${plain(value)}`);
    } else if (key.startsWith('data-') || name.includes('-')) {
      if (!isNew(`${key} ${name} ${value}`) || !vocabulary.uses(key)) continue;
      const isLanguage = /^data-lang(uage)?$/.test(key) && (name === 'pre' || name === 'code');
      if (isLanguage) signals.add(`language\n${withoutLanguage(value, vocabulary)}`);
      else for (const signal of valueSignals(`${key} ${name}`, value, vocabulary)) signals.add(signal);
    } else if (isNew(`[${key}]`) && (/[-:@]/.test(key) || key === 'hidden') && vocabulary.selects(key))
      signals.add(`attribute\n${key}`);
  }
}

/** Each signal is `slot\nvalue`. A slot whose name starts with `*` may prove to take any value, as a page's number does. */
export function markupSignals({ url, elements }: RawPage, vocabulary: Vocabulary, template: string): Set<string> {
  const signals = new Set([`template\n${template}`]);
  const seen = new Set<string>();
  const places = new Set(elements.flatMap(({ attribs }) => attribs.href?.split('#')[1] ?? []));
  const title = textContent(elements.find(({ name }) => name === 'title') ?? []);
  for (const element of elements) {
    if (isInCode(element, vocabulary)) continue;
    addElementSignals(element, vocabulary, places, signals, seen);
    const handle = handleOf(element, vocabulary);
    if (handle) for (const signal of settingSignals(element, handle, vocabulary)) signals.add(signal);
    for (const signal of [mountSignal(element, vocabulary, template), controlSignal(element, title)])
      if (signal) signals.add(signal);
  }
  if (vocabulary.namesPath(new URL(url).pathname)) signals.add('address\nnamed in a script');
  return signals;
}

const SIGNAL_NAMES: Readonly<Record<string, string>> = {
  selected: 'a match of --item or --extract',
  mount: 'an empty box that is new',
  setting: 'a value that scripts can read and that is new',
  word: 'a word in its data that is not on the page',
  name: 'a name in its code or data that is new',
  value: 'a value in its data that is new',
  template: 'a set of scripts that is new',
  control: 'a control that is new',
  address: 'an address that a script names',
  section: 'a place in the site whose menu is not known yet',
};

/** Why a page with this signal needs the browser. */
export function describeSignal(signal: string): string {
  const [slot = '', value = ''] = signal.replace(/^\*/, '').split('\n');
  const [kind = '', ...place] = slot.split(' ');
  const what = SIGNAL_NAMES[kind] ?? `markup that is new: ${kind}`;
  return `it has ${what} (${[...place, value].filter(Boolean).join(' ').slice(0, 100)})`;
}

export const UNLISTED_SIGNAL = 'section\nnot listed in the known one';

export function sectionSignal(url: string): string {
  const { pathname } = new URL(url);
  return `*section\n${/^\/[^/]+\/([^/]+\/(?=.))?/.exec(pathname)?.[0] ?? '/'}`;
}

/** One for a page with items, and one for each field that has a value. */
export function selectedSignals({ items = [], fields }: Pick<Content, 'items' | 'fields'>): string[] {
  const names = [fields, ...items].flatMap((values) => Object.keys(values).filter((name) => values[name] !== null));
  return [...new Set(items.length ? ['', ...names] : names)].map((name) => `selected\n${name}`);
}
