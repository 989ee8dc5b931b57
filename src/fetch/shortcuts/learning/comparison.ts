/** Whether a page as plain HTTP would give it is as good as the rendered one. Pure. */
import { isDeepStrictEqual } from 'node:util';
import type { Content } from '../../../model.js';
import { targetOf } from '../../../urls/places.js';

const SAMPLE_CHARS = 60;

export const withoutSpaces = (text: string): string => text.replace(/\s+/g, '');
export const quoted = (text: string): string =>
  JSON.stringify(text.length > SAMPLE_CHARS ? `${text.slice(0, SAMPLE_CHARS)}…` : text);

/** A script often rewrites the page's own address with the slash that its server added. */
function metadataOf({ title, description, keywords, language, robots, jsonLd, fields, ...rest }: Content): object {
  const openGraph = { ...rest.openGraph, url: rest.openGraph.url?.replace(/\/$/, '') };
  return { title, description, keywords, language, robots, jsonLd, fields, openGraph, items: rest.items };
}

/** The lines of `text` that say something which `known` does not. `known` has no spaces. */
export function newLines(text: string, known: string): string[] {
  return text.split('\n').filter((line) => !known.includes(withoutSpaces(line)));
}

export function newLinks(after: Content, before: Content, pageUrl: string): string[] {
  const known = new Set([pageUrl, ...before.links.map(({ url }) => url)].map(targetOf));
  return after.links.map(({ url }) => targetOf(url)).filter((url) => !known.has(url));
}

export interface Comparable {
  readonly url: string;
  readonly content: Content;
  /** All that its markup says, without spaces. */
  readonly words: string;
}

/**
 * Says how `rendered` differs, if it does. Main text, links and metadata must be the same. Outside the main text,
 * scripts may repeat what the page says already, as a table of its headings does, and may take things away.
 */
export function differenceBetween({ url, content, words }: Comparable, rendered: Content): string | undefined {
  const main = withoutSpaces(content.mainText);
  if (main !== withoutSpaces(rendered.mainText)) {
    const [line] = newLines(rendered.mainText, main);
    return line ? `scripts add text: ${quoted(line)}` : 'scripts change the main text';
  }
  const [link] = newLinks(rendered, content, url);
  if (link) return `scripts add a link to ${link}`;
  const inContent = { ...content, links: content.links.filter(({ inMenu }) => !inMenu) };
  if (newLinks(inContent, rendered, url).length) return 'scripts change links';
  const lines = new Set(content.text.split('\n'));
  const added = rendered.text.split('\n').filter((line) => !lines.has(line));
  const [line] = newLines(added.join('\n'), `${withoutSpaces(content.text + content.title)} ${words}`);
  if (line) return `scripts add text: ${quoted(line)}`;
  return isDeepStrictEqual(metadataOf(content), metadataOf(rendered))
    ? undefined
    : 'scripts change its metadata, fields or items';
}
