/** What has been learned about which of one origin's pages need no scripts. Pure. */
import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Extraction } from '../../config/extraction.js';
import { readHtml } from '../../extract/content.js';
import { type Evidence, isSameContent } from './evidence.js';
import { type Features, featuresOf, filledMounts } from './features.js';
import { HarmlessMarks } from './harmless-marks.js';
import { Trust } from './trust.js';

const MATCHES_NEEDED = { withScripts: 3, without: 1 };

export interface Finding {
  /** Plain HTTP would now be trusted with this page. */
  readonly isServable: boolean;
  /** The server's HTML alone gave the page, with no request for data. */
  readonly isStatic: boolean;
  readonly redo?: readonly number[];
}

/** What exploring added, to tell a page's own from the menu that every page has. */
function gainOf({ first, page }: Evidence): string {
  const lines = new Set(first.page.content.text.split('\n'));
  const urls = new Set(first.page.content.links.map(({ url }) => url));
  const added = [
    page.content.text.split('\n').filter((line) => !lines.has(line)),
    page.content.links.map(({ url }) => url).filter((url) => !urls.has(url)),
  ];
  return hash('sha1', JSON.stringify(added), 'base64');
}

export class StaticSite {
  readonly #marks = new HarmlessMarks();
  readonly #templates = new LRUCache<string, Trust>({ max: 500 });
  /** Data requests and gains, each with the first page that showed it. */
  readonly #firstSeen = new LRUCache<string, string>({ max: 500 });

  /** The trust on which a page with these features may be taken as it is, if there is one. */
  trustFor({ template, marks, hasFrames }: Features): Trust | undefined {
    const trust = this.#templates.get(template);
    return trust?.isEarned && !hasFrames && (!template || this.#marks.cover(marks)) ? trust : undefined;
  }

  learn(evidence: Evidence, extraction: Extraction): Finding {
    const { first, page, original, dataRequests } = evidence;
    const raw = readHtml({ html: original, url: evidence.url, encoding: first.reading.encoding }, extraction);
    const features = featuresOf(raw.elements);
    const { template, marks, hasFrames } = features;
    const unfit = { isServable: false, isStatic: false };
    if (hasFrames || (template && this.#marks.suspectsAnyOf(marks))) return unfit;
    const differs = (cause?: string): Finding => {
      const redo = this.trustFor(features)?.drop();
      if (template) this.#marks.noteDifference(marks, cause);
      return { ...unfit, redo };
    };
    if (!isSameContent(raw.content, first.page.content)) {
      const finding = differs();
      this.#marks.suspect(filledMounts(raw.elements, first.reading.elements));
      return finding;
    }
    if (page.content !== first.page.content && !isSameContent(page.content, raw.content)) {
      const gain = gainOf(evidence);
      if (!this.#isCommon(gain, page.url)) return differs(gain);
      this.#marks.excuse(gain);
      return unfit;
    }
    // Data that is asked for by page may have been empty for this one alone.
    const hasOwnData = dataRequests.filter((request) => !this.#isCommon(request, page.url)).length > 0;
    if (hasOwnData || page.cutShort) return unfit;
    if (template) this.#marks.noteMatch(marks);
    const trust =
      this.#templates.get(template) ?? new Trust(template ? MATCHES_NEEDED.withScripts : MATCHES_NEEDED.without);
    this.#templates.set(template, trust);
    trust.noteMatch();
    return { isServable: this.trustFor(features) !== undefined, isStatic: !dataRequests.length };
  }

  #isCommon(thing: string, pageUrl: string): boolean {
    if (!this.#firstSeen.has(thing)) this.#firstSeen.set(thing, pageUrl);
    return this.#firstSeen.get(thing) !== pageUrl;
  }
}
