import { unescape as unescapeUrl } from 'node:querystring';
import { matchesAny } from '../config/rules.js';
import { compilePattern } from '../config/values.js';
import { LIMITS } from '../limits.js';
import type { SkipReason } from '../model.js';
import type { Scope } from '../urls/scope.js';
import { trapIn } from '../urls/traps.js';
import { CrawlSession } from '../verdicts/session.js';
import { type LinkEvidence, unsafeLinkBecause } from '../verdicts/unsafe.js';

export interface AdmissionRules {
  readonly include: readonly string[];
  readonly exclude: readonly string[];
  readonly allowUnsafe: boolean;
  readonly overrule?: readonly string[];
}

/** Decides from its address and its link whether a URL may join the crawl. */
export class Admission {
  readonly #include: RegExp[];
  readonly #exclude: RegExp[];

  constructor(
    readonly scope: Scope,
    readonly rules: AdmissionRules,
    readonly session = new CrawlSession(),
  ) {
    this.#include = rules.include.map(compilePattern);
    this.#exclude = rules.exclude.map(compilePattern);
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

  refuse(href: string, link?: LinkEvidence): SkipReason | undefined {
    const url = new URL(href);
    if (!this.scope.has(url)) return { reason: 'out-of-scope', message: `it is outside --scope ${this.scope.kind}` };
    const refused = this.refuseSeed(href);
    if (refused) return refused;
    if (this.#include.length && !this.#include.some((pattern) => matches(pattern, href))) {
      return { reason: 'excluded', message: `it matches no --include (${this.rules.include.join(', ')})` };
    }
    return this.isOverruled(href) ? undefined : (this.refuseUnsafe(url, link) ?? trapIn(url));
  }

  isOverruled(href: string): boolean {
    return matchesAny(this.rules.overrule ?? [], href);
  }

  refuseUnsafe(url: URL, link?: LinkEvidence): SkipReason | undefined {
    const harm =
      this.rules.allowUnsafe || this.isOverruled(url.href) ? undefined : unsafeLinkBecause(url, link, this.session);
    return harm ? { reason: 'unsafe', message: `${harm}; --allow-unsafe follows it` } : undefined;
  }
}

/** People write `/新闻/`, not its escapes, so both spellings are tried. */
const matches = (pattern: RegExp, href: string): boolean => pattern.test(href) || pattern.test(unescapeUrl(href));
