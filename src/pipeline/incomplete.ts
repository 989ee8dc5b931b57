/** What becomes of a page one of whose own requests has failed, and which may so be an error view. */

import { LRUCache } from 'lru-cache';
import type { Options } from '../config/options.js';
import type { Capture, LostRequest, PageCapture } from '../model.js';
import type { UrlRow } from '../store/urls.js';
import { placeOf } from '../urls/places.js';
import type { Transition } from './decide.js';
import { decideFailure } from './decide.js';

/** A request has stayed broken on this many pages that were kept. It is then likely to be a counter, and no content. */
const PAGES_UNTIL_CHRONIC = 2;

export interface IncompleteFacts {
  /** The main text that the URL has saved, as in a recrawl. */
  readonly savedText?: string;
  /** A saved page has the same content. */
  readonly isCopy: boolean;
  readonly now: number;
}

const keyOf = ({ url }: LostRequest): string => placeOf(url).replace(/\d+/g, '0');

export const describeLost = ({ url, error }: LostRequest): string => `its request for ${url} failed: ${error}`;

/** Whether a page has less to say than it had when it was saved. */
export const hasShrunk = ({ content }: PageCapture, savedText = ''): boolean =>
  content.mainText.length < savedText.length;

export class IncompletePages {
  readonly #keptWithout = new LRUCache<string, number>({ max: 1000 });

  constructor(private readonly rules: Pick<Options, 'retries'>) {}

  /** The lost request of a page, unless asking again has proved to be of no use. */
  lostBy(capture: Capture): LostRequest | undefined {
    const lost = capture.kind === 'page' ? capture.lost : undefined;
    return lost && (this.#keptWithout.get(keyOf(lost)) ?? 0) < PAGES_UNTIL_CHRONIC ? lost : undefined;
  }

  /** Nothing if the page is to be weighed like any other. It is then kept as cut short. */
  decide(row: UrlRow, page: PageCapture, { savedText, isCopy, now }: IncompleteFacts): Transition | undefined {
    if (!page.lost) return undefined;
    const mayPass = this.lostBy(page) !== undefined;
    const isWorse = hasShrunk(page, savedText);
    if (!mayPass && !isWorse) return undefined;
    // Steps and handlers may have sent a form.
    const failure = {
      kind: 'fail',
      reason: 'blank',
      message: describeLost(page.lost),
      retryable: !page.isScripted,
    } as const;
    const next = decideFailure(row, failure, { isBlameless: false, earlierCrashes: 0, now }, this.rules);
    if (next.kind === 'retry' || isWorse || isCopy) return next;
    this.#keptWithout.set(keyOf(page.lost), (this.#keptWithout.get(keyOf(page.lost)) ?? 0) + 1);
    return undefined;
  }
}
