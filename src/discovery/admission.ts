import { unescape as unescapeUrl } from 'node:querystring';
import { compilePattern } from '../config/values.js';
import { LIMITS } from '../limits.js';
import type { Link, SkipReason } from '../model.js';
import type { Scope } from '../urls/scope.js';
import { trapIn } from '../urls/traps.js';
import { unsafeLinkBecause } from '../urls/unsafe.js';

export interface AdmissionRules {
  readonly include: readonly string[];
  readonly exclude: readonly string[];
  readonly allowUnsafe: boolean;
}

/** Decides from its address and its link whether a URL may join the crawl. */
export class Admission {
  readonly #include: RegExp[];
  readonly #exclude: RegExp[];
  #hasSession = false;

  constructor(
    readonly scope: Scope,
    readonly rules: AdmissionRules,
  ) {
    this.#include = rules.include.map(compilePattern);
    this.#exclude = rules.exclude.map(compilePattern);
  }

  /** The crawl has credentials or cookies, which a link could cost it. */
  noteSession(): void {
    this.#hasSession = true;
  }

  /** A seed was asked for by name, so only its length and `--exclude` can refuse it. */
  refuseSeed(href: string): SkipReason | undefined {
    if (href.length > LIMITS.urlLength) {
      return { reason: 'too-large', message: `the URL is longer than ${LIMITS.urlLength} characters` };
    }
    const excluding = this.#exclude.findIndex((pattern) => matches(pattern, href));
    return excluding < 0
      ? undefined
      : { reason: 'excluded', message: `it matches --exclude ${this.rules.exclude[excluding]}` };
  }

  refuse(href: string, link?: Pick<Link, 'text' | 'method'>): SkipReason | undefined {
    const url = new URL(href);
    if (!this.scope.has(url)) return { reason: 'out-of-scope', message: `it is outside --scope ${this.scope.kind}` };
    const refused = this.refuseSeed(href);
    if (refused) return refused;
    if (this.#include.length && !this.#include.some((pattern) => matches(pattern, href))) {
      return { reason: 'excluded', message: `it matches no --include (${this.rules.include.join(', ')})` };
    }
    const harm = this.rules.allowUnsafe ? undefined : unsafeLinkBecause(url, link, this.#hasSession);
    return harm ? { reason: 'unsafe', message: `${harm}; --allow-unsafe follows it` } : trapIn(url);
  }
}

/** People write `/新闻/`, not its escapes, so both spellings are tried. */
const matches = (pattern: RegExp, href: string): boolean => pattern.test(href) || pattern.test(unescapeUrl(href));
