/** The code and data that a server's page runs and reads. Pure. */
import { hash } from 'node:crypto';
import type { Element } from 'domhandler';
import { textContent } from 'domutils';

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
