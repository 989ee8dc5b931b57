import type { Element } from 'domhandler';
import { textContent } from 'domutils';
import type { Content, NamedValue } from '../model.js';
import { ROBOTS_TOKEN } from '../version.js';
import { squeeze } from './outline.js';
import { type Regions, regionOf } from './regions.js';
import { type Base, resolveLink } from './resolve.js';

type Declared = 'title' | 'description' | 'keywords' | 'canonical' | 'language' | 'robots' | 'jsonLd' | 'openGraph';
type Metadata = Pick<Content, Declared | 'media' | 'hasMedia' | 'hasPasswordField' | 'hiddenValues'>;

const HTML_NAMESPACE = 'http://www.w3.org/1999/xhtml';
const MEDIA = new Set(['img', 'svg', 'canvas', 'video', 'audio', 'embed', 'object', 'iframe', 'frame', 'input']);
const MOST_MEDIA = 100;
const MAY_BE_SECRET = /^[!-~]{8,512}$/;

/** A field's name may be the secret, with 1 as its value. */
function hiddenValueOf({ attribs: { type, name = '', id = '', value = '' } }: Element): NamedValue[] {
  return type?.toLowerCase() === 'hidden' ? [{ name: name || id, value: value === '1' ? name : value }] : [];
}

export const isJsonLd = ({ name, attribs }: Element): boolean =>
  name === 'script' && attribs.type?.trim().toLowerCase() === 'application/ld+json';

export function jsonOf(script: Element): unknown[] {
  try {
    return [JSON.parse(textContent(script).replace(/^\s*(\/\/\s*)?<!\[CDATA\[|(\/\/\s*)?\]\]>\s*$/g, ''))];
  } catch {
    return [];
  }
}

function mediaAddressOf({ name, attribs }: Element): string | undefined {
  if (MEDIA.has(name) || name === 'source') return attribs.src || attribs.data;
  return attribs.style && /background[^;]*?url\(([^)]+)/.exec(attribs.style)?.[1];
}

/** A drawing may have a title too. */
export const titleOf = (elements: readonly Element[]): string =>
  squeeze(textContent(elements.find(({ name, namespace }) => name === 'title' && namespace === HTML_NAMESPACE) ?? []));

const metasIn = (elements: readonly Element[]): NamedValue[] =>
  elements
    .filter(({ name }) => name === 'meta')
    .map(({ attribs }) => ({
      name: (attribs.name ?? attribs.property ?? '').trim().toLowerCase(),
      value: squeeze(attribs.content ?? ''),
    }));

export const robotsIn = (elements: readonly Element[]): string[] =>
  metasIn(elements).flatMap(({ name, value }) => (name === 'robots' || name === ROBOTS_TOKEN ? value : []));

export function metadataOf(elements: readonly Element[], base: Base, regions: Regions = new Map()): Metadata {
  const named = (name: string): Element[] => elements.filter((element) => element.name === name);
  const metas = metasIn(elements);
  const meta = (wanted: string): string[] => metas.filter(({ name }) => name === wanted).map(({ value }) => value);
  const canonical = named('link').find(({ attribs }) => /(^|\s)canonical(\s|$)/i.test(attribs.rel ?? ''))?.attribs.href;
  return {
    title: titleOf(elements),
    description: meta('description')[0] ?? meta('og:description')[0] ?? '',
    keywords: meta('keywords').flatMap((list) => list.split(/[,，、;；]/).flatMap((word) => word.trim() || [])),
    canonical: canonical ? resolveLink(canonical, base) : undefined,
    language: elements[0]?.attribs.lang?.trim() ?? '',
    robots: robotsIn(elements),
    jsonLd: elements.filter(isJsonLd).flatMap(jsonOf),
    openGraph: Object.fromEntries(
      metas
        .filter(({ name }) => name.startsWith('og:'))
        .reverse()
        .map(({ name, value }) => [name.slice(3), value]),
    ),
    media: elements
      .flatMap((each) => {
        const address = mediaAddressOf(each);
        return address && regionOf(each, regions) === 'content' ? address : [];
      })
      .slice(0, MOST_MEDIA)
      // Images that are written into the page start alike.
      .map((address) => address.slice(-200)),
    hasMedia: elements.some(({ name }) => MEDIA.has(name)),
    hasPasswordField: named('input').some(({ attribs }) => attribs.type?.toLowerCase() === 'password'),
    hiddenValues: [...named('input').flatMap(hiddenValueOf), ...metas].filter(({ value }) => MAY_BE_SECRET.test(value)),
  };
}
