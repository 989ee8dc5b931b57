/** The marks in a server's HTML by which a script could tell one page from another. Pure. */

import { hash } from 'node:crypto';
import { type Element, isTag } from 'domhandler';
import { textContent } from 'domutils';
import type { Content } from '../../../model.js';
import type { Vocabulary } from './vocabulary.js';

/** A page as its server sent it. */
export interface RawPage {
  readonly url: string;
  readonly elements: readonly Element[];
}

/** What a page runs and reads. */
export interface Scripts {
  /** Alike for pages that load the same script files. Empty for a page that runs no script at all. */
  readonly template: string;
  /** Inline code and data. */
  readonly inline: readonly string[];
  /** The scripts and data that the page has the browser fetch ahead. */
  readonly preloads: readonly string[];
  readonly hasFrames: boolean;
}

const RUNS = /^(|module|(text|application)\/(x-)?(java|ecma)script)$/i;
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
const PLACEHOLDER_CHARS = 40;
const HTML_NAMESPACE = 'http://www.w3.org/1999/xhtml';

const plain = (text: string): string => text.slice(0, 100).replace(/\d+/g, (digits) => (Number(digits) ? '1' : '0'));
export const digestOf = (text: string): string => hash('sha1', text, 'base64url').slice(0, 16);
export const isHandler = (attribute: string): boolean => /^on[a-z]+$/.test(attribute);

export const holdsData = (value: string): boolean => /^\s*[[{]\s*["{[]/.test(value);

export function scriptsOf({ url, elements }: RawPage): Scripts {
  const files = new Set<string>();
  const inline = new Set<string>();
  const preloads = new Set<string>();
  let base = url;
  let [runsCode, hasFrames] = [false, false];
  for (const element of elements) {
    const { name, attribs } = element;
    const address = (href = ''): string => URL.parse(href, base)?.href ?? href;
    if (name === 'base') base = address(attribs.href);
    else if (name === 'script' && !/ld\+json/i.test(attribs.type ?? '')) {
      runsCode ||= RUNS.test(attribs.type ?? '');
      if (attribs.src) files.add(address(attribs.src).replace(/[?#].*/s, ''));
      inline.add(`${attribs.src?.replace(/^[^?]*\??(.*)/s, 'query = "$1"') ?? ''}${textContent(element)}`);
    } else if (name === 'link' && /^(modulepreload\b|preload (script|fetch)$)/i.test(`${attribs.rel} ${attribs.as}`))
      preloads.add(address(attribs.href));
    else if (/^(i?frame|object|embed)$/.test(name))
      hasFrames ||= 'srcdoc' in attribs || !/^\s*($|about:|javascript:)/i.test(attribs.src ?? attribs.data ?? '');
    for (const key in attribs) {
      const value = attribs[key] as string;
      const isCode = isHandler(key) || (key === 'href' && /^\s*javascript:/i.test(value));
      runsCode ||= isCode;
      if (isCode || holdsData(value)) inline.add(value);
    }
  }
  const template = runsCode ? digestOf([...files].sort().join()) : '';
  return { template, inline: [...inline], preloads: [...preloads], hasFrames };
}

/** A named box with nothing in it, or only a few words such as "Loading", is where a script would draw. */
export function mountMark(element: Element, vocabulary: Vocabulary, template: string): string | undefined {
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
function controlMark(element: Element, title: string): string | undefined {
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

/** A value that a script may test for stands for itself. Any other is in a slot that may prove to take any value. */
function valueMark(slot: string, value: string, vocabulary: Vocabulary): string {
  const text = value.trim().slice(0, 100);
  return `${SWITCH_VALUE.test(text) || vocabulary.quotes(text) ? '' : '*'}${slot}\n${text}`;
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
function settingMarks(element: Element, handle: string, vocabulary: Vocabulary): string[] {
  const { attribs, children } = element;
  const keys = Object.keys(attribs).filter((key) => key !== 'class' && key !== 'id' && vocabulary.uses(key));
  const marks = keys.map((key) => valueMark(`setting ${handle} ${key}`, attribs[key] as string, vocabulary));
  const text = children.some(isTag) ? '' : textContent(element);
  if (text && text.length <= PLACEHOLDER_CHARS) marks.push(valueMark(`setting ${handle}`, text, vocabulary));
  return [...marks, `setting ${handle}\n${keys.sort().join(' ')}`];
}

function markElement(
  element: Element,
  vocabulary: Vocabulary,
  places: ReadonlySet<string>,
  marks: Set<string>,
  seen: Set<string>,
): void {
  const { name, attribs } = element;
  const isNew = (key: string): boolean => seen.size < seen.add(key).size;
  if (isNew(name) && (ACTIVE_TAGS.test(name) || vocabulary.selects(name))) marks.add(`tag\n${name}`);
  for (const key in attribs) {
    const value = attribs[key] as string;
    if (key === 'class') {
      const slot = NAMED_FOR_THE_PAGE.test(name) ? `*class ${name}` : 'class';
      if (isNew(`${slot} ${value}`))
        for (const each of value.split(/\s+/)) {
          if (!each || !vocabulary.uses(each)) continue;
          marks.add(`${slot}\n${plain(/^lang(uage)?-/.test(each) ? withoutLanguage(each, vocabulary) : each)}`);
        }
    } else if (key === 'id') {
      const isPlace = places.has(value);
      if (vocabulary.looksUp(value) || (!isPlace && vocabulary.singlesOut(value))) marks.add(`id\n${plain(value)}`);
      else if (!isPlace && vocabulary.uses(value)) marks.add(`*id ${name}\n${plain(value)}`);
    } else if (key.startsWith('data-') || name.includes('-')) {
      if (!isNew(`${key} ${name} ${value}`) || !vocabulary.uses(key)) continue;
      const isLanguage = /^data-lang(uage)?$/.test(key) && (name === 'pre' || name === 'code');
      marks.add(
        isLanguage ? `language\n${withoutLanguage(value, vocabulary)}` : valueMark(`${key} ${name}`, value, vocabulary),
      );
    } else if (isNew(`[${key}]`) && (/[-:@]/.test(key) || key === 'hidden') && vocabulary.selects(key))
      marks.add(`attribute\n${key}`);
  }
}

/** Each mark is `slot\nvalue`. A slot whose name starts with `*` may prove to take any value, as a page's number does. */
export function markupMarks({ url, elements }: RawPage, vocabulary: Vocabulary, template: string): Set<string> {
  const marks = new Set([`template\n${template}`]);
  const seen = new Set<string>();
  const places = new Set(elements.flatMap(({ attribs }) => attribs.href?.split('#')[1] ?? []));
  const title = textContent(elements.find(({ name }) => name === 'title') ?? []);
  for (const element of elements) {
    if (isInCode(element, vocabulary)) continue;
    markElement(element, vocabulary, places, marks, seen);
    const handle = handleOf(element, vocabulary);
    if (handle) for (const mark of settingMarks(element, handle, vocabulary)) marks.add(mark);
    for (const mark of [mountMark(element, vocabulary, template), controlMark(element, title)])
      if (mark) marks.add(mark);
  }
  if (vocabulary.namesPath(new URL(url).pathname)) marks.add('address\nnamed in a script');
  return marks;
}

const MARK_NAMES: Readonly<Record<string, string>> = {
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

/** Why a page with this mark needs the browser. */
export function describeMark(mark: string): string {
  const [slot = '', value = ''] = mark.replace(/^\*/, '').split('\n');
  const [kind = '', ...place] = slot.split(' ');
  const what = MARK_NAMES[kind] ?? `markup that is new: ${kind}`;
  return `it has ${what} (${[...place, value].filter(Boolean).join(' ').slice(0, 100)})`;
}

export const UNLISTED_MARK = 'section\nnot listed in the known one';

export function sectionMark(url: string): string {
  const { pathname } = new URL(url);
  return `*section\n${/^\/[^/]+\/([^/]+\/(?=.))?/.exec(pathname)?.[0] ?? '/'}`;
}

/** One for a page with items, and one for each field that has a value. */
export function selectedMarks({ items = [], fields }: Pick<Content, 'items' | 'fields'>): string[] {
  const names = [fields, ...items].flatMap((values) => Object.keys(values).filter((name) => values[name] !== null));
  return [...new Set(items.length ? ['', ...names] : names)].map((name) => `selected\n${name}`);
}
