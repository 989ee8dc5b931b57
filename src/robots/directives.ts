import type { HeaderMap } from '../model.js';
import { ROBOTS_TOKEN } from '../version.js';

export interface Directives {
  readonly noindex: boolean;
  readonly nofollow: boolean;
}

/** Directives whose own value follows a colon, and which so look like a crawler's name. */
const WITH_VALUE = /^(unavailable_after|max-[a-z-]+)$/;

/** What meta robots values and X-Robots-Tag headers ask of this crawler. `name: ...` addresses one crawler only. */
export function directivesOf(values: readonly string[]): Directives {
  const words = new Set<string>();
  for (const line of values.flatMap((value) => value.toLowerCase().split('\n'))) {
    let addressed = true;
    for (const item of line.split(',')) {
      const [, name, rest = item] = /^\s*([a-z][\w-]*)\s*:(.*)$/s.exec(item) ?? [];
      if (name && WITH_VALUE.test(name)) continue;
      if (name) addressed = name === ROBOTS_TOKEN;
      if (addressed) for (const word of rest.split(/[\s;]+/)) words.add(word);
    }
  }
  return { noindex: words.has('noindex') || words.has('none'), nofollow: words.has('nofollow') || words.has('none') };
}

/** What an answer asks, by its header and by the meta tags of its page. */
export const directivesIn = (
  { headers, content }: { readonly headers: HeaderMap; readonly content?: { readonly robots: readonly string[] } },
  { ignoreRobots }: { readonly ignoreRobots: boolean },
): Directives => directivesOf(ignoreRobots ? [] : [headers['x-robots-tag'] ?? '', ...(content?.robots ?? [])]);
