/** One robots.txt, read by RFC 9309. robots-parser does the matching, on input that is first put in one spelling. */
import { createRequire } from 'node:module';
import { LIMITS } from '../limits.js';
import { normaliseEscapes, withoutFragment } from '../urls/normalise.js';
import { ROBOTS_TOKEN } from '../version.js';

interface Matcher {
  isAllowed(url: string): boolean | undefined;
  getMatchingLineNumber(url: string): number;
}
const robotsParser: (url: string, text: string) => Matcher = createRequire(import.meta.url)('robots-parser');

/** The matcher only answers for the origin it was made with, and the caller has chosen the rules by origin already. */
const ORIGIN = 'http://site';

interface Rule {
  readonly allow: boolean;
  readonly pattern: string;
  /** The parts between wildcards. */
  readonly parts: readonly string[];
  readonly source: string;
}

interface Group {
  readonly rules: Rule[];
  delaySeconds?: number;
}

/** Escapes what a URL parser and a rule's author might each escape or not. */
const spell = (path: string): string =>
  normaliseEscapes(
    path.replace(/[^\w.~!$&()*+,;=:@/?%-]/gu, (char) => Buffer.from(char).toString('hex').replace(/../g, '%$&')),
  );

export class RobotsRules {
  readonly sitemaps: string[] = [];
  readonly #group: Group;

  constructor(text: string) {
    const groups = new Map<string, Group>();
    let current = new Set<Group>();
    let inRules = false;
    for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
      const [, field = '', rest = ''] = /^\s*([a-z-]+)\s*:([^#]*)/i.exec(line) ?? [];
      const [name, value] = [field.toLowerCase(), rest.trim()];
      if (name === 'user-agent') {
        if (inRules) current = new Set();
        inRules = false;
        const agent = /^(\*(?!\S)|[a-z_-]*)/i.exec(value)?.[0].toLowerCase();
        if (agent !== '*' && agent !== ROBOTS_TOKEN) continue;
        const group = groups.get(agent) ?? { rules: [] };
        groups.set(agent, group);
        current.add(group);
      } else if (name === 'allow' || name === 'disallow') {
        inRules = true;
        const pattern = spell(value)
          .replace(/\*+/g, '*')
          .replace(/\$(?!$)/g, '%24');
        const parts = pattern.replace(/\$$/, '').split('*');
        const rule = { allow: name === 'allow', pattern, parts, source: `line ${index + 1}: ${field}: ${value}` };
        if (value) for (const group of current) group.rules.push(rule);
      } else if (name === 'crawl-delay') {
        // Its authors end a group with it, as with a rule: "User-agent: a, Crawl-delay: 9, User-agent: b".
        inRules = true;
        if (Number.parseFloat(value) > 0) for (const group of current) group.delaySeconds = Number.parseFloat(value);
      } else if (name === 'sitemap' && value) this.sitemaps.push(value);
    }
    this.#group = groups.get(ROBOTS_TOKEN) ?? groups.get('*') ?? { rules: [] };
  }

  get crawlDelayMs(): number {
    return Math.min((this.#group.delaySeconds ?? 0) * 1000, LIMITS.hostWaitMs);
  }

  /** The line that forbids a URL, or undefined if it is allowed. */
  forbiddenBy(href: string): string | undefined {
    // A rule names these two characters by their escapes, since it has a use of its own for each.
    const path = spell(withoutFragment(href).slice(new URL(href).origin.length))
      .replaceAll('*', '%2A')
      .replaceAll('$', '%24');
    if (path === '/robots.txt') return undefined;
    // The matcher costs a rule's length times the path's, so it gets only the longest rules that can match.
    const rules = this.#group.rules
      .filter((rule) => canMatch(rule, path))
      .sort((a, b) => b.pattern.length - a.pattern.length || Number(b.allow) - Number(a.allow))
      .slice(0, 20);
    if (!rules.length) return undefined;
    // The matcher drops an empty query, so the question mark is replaced on both sides.
    const lines = rules.map(({ allow, pattern }) => `${allow ? 'allow' : 'disallow'}: ${pattern.replaceAll('?', '!')}`);
    const matcher = robotsParser(`${ORIGIN}/robots.txt`, ['user-agent: *', ...lines].join('\n'));
    const url = ORIGIN + path.replaceAll('?', '!');
    return matcher.isAllowed(url) ? undefined : rules[matcher.getMatchingLineNumber(url) - 2]?.source;
  }
}

function canMatch({ parts, pattern }: Rule, path: string): boolean {
  if (!path.startsWith(parts[0] ?? '')) return false;
  if (pattern.endsWith('$') && (parts.length === 1 ? path !== parts[0] : !path.endsWith(parts.at(-1) ?? '')))
    return false;
  let from = 0;
  for (const part of parts) {
    const at = path.indexOf(part, from);
    if (at < 0) return false;
    from = at + part.length;
  }
  return true;
}
