/** Ends a recrawl: compares each page with what it was, keeps what was replaced, and puts back what could not be checked. */
import { extractionFor, extractionOf } from '../config/extraction.js';
import type { Options } from '../config/options.js';
import { UrlStates } from '../frontier/url-states.js';
import {
  type ChangeRow,
  type ComparedTexts,
  type KeptVersion,
  type PageVersion,
  Recrawls,
  type Revisit,
  type Unchecked,
} from '../store/recrawls.js';
import type { Store } from '../store/store.js';
import { addressOf, type UrlRow } from '../store/urls.js';
import { divertedTo, isGone } from './absence.js';
import { differenceOfLines, differenceOfPages, withoutFeedDate } from './difference.js';
import { comparePictures } from './pictures.js';

type Pictures = KeptVersion['pictures'];

const filesOf = (
  { file, mhtml, archive, pdf = null, snapshot = null }: PageVersion,
  { screenshot, trace }: UrlRow,
): string[] => [file, screenshot, mhtml, trace, archive, pdf, snapshot].filter((path) => path !== null);

const linesOf = ({ title, mainText }: PageVersion): string[] => [title, withoutFeedDate(mainText)];
const isHtml = ({ file }: PageVersion): boolean => file.startsWith('pages/');

/** This many pages that now lead to one place were turned away, as by a sign-in page, and have not moved there. */
const MANY_DIVERTED = 3;

class Comparison {
  readonly unchecked: Unchecked[] = [];
  /** The pages that have left the crawl, with their files. */
  readonly dropped = new Map<number, string[]>();
  readonly #newPages: Set<number>;
  readonly #diverted = new Map<string, number>();
  readonly #states: UrlStates;
  readonly #options: Partial<Options>;

  constructor(
    private readonly store: Store,
    private readonly recrawls: Recrawls,
    private readonly recrawlId: number,
    private readonly outage?: string,
  ) {
    this.#states = new UrlStates(store.db);
    this.#options = store.meta.get('options') ?? {};
    for (const { earlierRow } of recrawls.revisits()) {
      const place = divertedTo(store.urls.get(earlierRow.id), earlierRow);
      if (place) this.#diverted.set(place, (this.#diverted.get(place) ?? 0) + 1);
    }
    this.#newPages = new Set(recrawls.newPages());
    for (const revisit of recrawls.revisits()) this.#compare(revisit);
    for (const urlId of this.#newPages) recrawls.addChange({ urlId, recrawlId, kind: 'new', message: null });
  }

  #compare({ earlierRow, earlierPage }: Revisit): void {
    const { urls } = this.store;
    const row = urls.get(earlierRow.id);
    const before = earlierPage ?? this.recrawls.version(row.id);
    if (!before) return;
    const note = (change: Omit<ChangeRow, 'recrawlId' | 'earlier'>, pictures?: Pictures): void => {
      const files = this.store.files.versions.keep(this.recrawlId, filesOf(before, earlierRow));
      const { title, mainText, headings, html } = before;
      const { fetchedAt, finalUrl, contentType } = earlierRow;
      const record = { finalUrl, contentType, title, ...(isHtml(before) ? { html } : { mainText, headings }) };
      const earlier = { fetchedAt, files, pictures, record };
      this.recrawls.addChange({ ...change, recrawlId: this.recrawlId, earlier });
    };
    const compareWith = (now: UrlRow): void => {
      const texts = this.#difference(before, now);
      const pictures = this.#picturesOf(earlierRow, now, texts !== undefined);
      if (texts || pictures)
        note({ urlId: now.id, kind: texts ? 'changed' : 'restyled', message: null, texts }, pictures);
    };
    const isDiverted = (this.#diverted.get(divertedTo(row, earlierRow) ?? '') ?? 0) >= MANY_DIVERTED;
    if (row.state === 'done' && !earlierPage) {
      // "Not modified" may have come after a redirect or an error, which left their status on the row.
      this.#states.restore(row, { ...earlierRow, fetchedAt: row.fetchedAt });
    } else if (row.state === 'done' && row.url !== earlierRow.url && row.finalUrl !== earlierRow.finalUrl) {
      // Its URL now redirects to another page, which has been filed under its own address.
      const alias = urls.find(earlierRow.url) ?? row;
      note({ urlId: alias.id, kind: 'gone', message: alias.message });
      this.recrawls.pruneLinks(row.id);
      this.#newPages.add(row.id);
    } else if (row.state === 'done') {
      this.recrawls.pruneLinks(row.id);
      compareWith(row);
    } else if (isDiverted || !isGone(row)) {
      this.unchecked.push({ url: row.url, message: row.message ?? this.outage ?? '' });
      this.#states.restore(row, earlierRow);
    } else {
      // Of several URLs that lead to one page, another may have been the first to answer this time.
      const heir = row.duplicateOf ?? 0;
      const hasMoved = this.#newPages.has(heir) && row.finalUrl === earlierRow.finalUrl;
      if (!hasMoved) note({ urlId: row.id, kind: 'gone', message: row.message });
      else if (this.#newPages.delete(heir)) compareWith(urls.get(heir));
      // Files are named after their address, so they may now be those of another URL that leads there.
      const isTakenOver = urls.savedAt(earlierRow.finalUrl ?? row.url) !== undefined;
      this.dropped.set(
        row.id,
        isTakenOver ? [] : filesOf(before, earlierRow).filter((path) => path !== row.screenshot && path !== row.trace),
      );
    }
  }

  /** A page is judged by its HTML, a file by its text, and a file that has none by its bytes. */
  #difference(before: PageVersion, row: UrlRow): ComparedTexts | undefined {
    const now = this.recrawls.version(row.id) ?? before;
    if (before.changeDigest === now.changeDigest) return undefined;
    const arePages = isHtml(before) && isHtml(now);
    const bytes = arePages || !now.mainText ? this.store.files.versions.contents(before.file, now.file) : undefined;
    if (bytes && arePages) {
      const [earlierHtml = '', html = ''] = bytes.map((each) => new TextDecoder().decode(each));
      return differenceOfPages(before.html ?? earlierHtml, html, {
        url: row.finalUrl ?? row.url,
        extraction: extractionFor(extractionOf(this.#options), addressOf(row)),
        ignoreParam: this.#options.ignoreParam,
        isOfEarlierFormat: !before.changeDigest,
      });
    }
    const hasOtherBytes = bytes && !bytes[0].equals(bytes[1]);
    return differenceOfLines(linesOf(before), linesOf(now)) ?? (hasOtherBytes ? ['', ''] : undefined);
  }

  /** Keeps the screenshots of a page whose text has changed, or whose look has. */
  #picturesOf({ screenshot: earlier }: UrlRow, { screenshot: now }: UrlRow, hasChanged: boolean): Pictures {
    const { files } = this.store;
    const { screenshot, restyleThreshold = 0 } = this.#options;
    // Without the option, a picture is only the evidence on a page that looked wrong.
    if (!screenshot || !earlier || !now) return undefined;
    const bytes = files.versions.contents(earlier, now);
    const difference = bytes && (hasChanged || !bytes[0].equals(bytes[1])) ? comparePictures(...bytes) : undefined;
    if (!difference || (!hasChanged && difference.share <= restyleThreshold)) return undefined;
    const paths = files.versions.keepPictures(this.recrawlId, earlier, now, difference.picture());
    return { ...paths, differingShare: difference.share, differsFromY: difference.top };
  }
}

/**
 * False if no recrawl is unfinished, or it still has URLs to visit again. One that an `outage` has kept from checking
 * any page is concluded all the same, with that as the cause.
 */
export function concludeRecrawl(store: Store, outage?: string): boolean {
  const recrawls = new Recrawls(store.db);
  const { id } = recrawls.unfinished() ?? {};
  if (id === undefined || (recrawls.left() > 0 && (!outage || recrawls.hasCheckedAny()))) return false;
  const { dropped } = store.db.transaction(() => {
    const comparison = new Comparison(store, recrawls, id, outage);
    recrawls.end(id, comparison.unchecked);
    store.meta.set({ quickSince: null });
    for (const urlId of comparison.dropped.keys()) {
      store.pages.drop(urlId);
      recrawls.pruneLinks(urlId);
    }
    return comparison;
  });
  store.files.remove([...dropped.values()].flat());
  store.files.versions.end();
  return true;
}
