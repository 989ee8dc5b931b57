/** Finds the saved page of which a new one is a copy, and keeps the copies' records true when that page changes. */
import { createHash } from 'node:crypto';
import type { Options } from '../config/options.js';
import { WAITING } from '../discovery/thresholds.js';
import type { Frontier } from '../frontier/frontier.js';
import type { FileCapture, PageCapture } from '../model.js';
import type { Original } from '../store/fingerprints.js';
import type { Store } from '../store/store.js';
import type { UrlChange, UrlRow } from '../store/urls.js';
import type { Passage } from '../text/passages.js';
import { normalise } from '../urls/normalise.js';
import { isNearCopy, likenessKeys, wordsIn } from './min-hash.js';

export interface Likeness {
  readonly digest: number;
  /** Under which the page is to be indexed, if it is saved. */
  readonly keys: readonly number[];
  /** What it shows besides text, if it has so little text that this is its content. */
  readonly media: readonly string[];
  readonly original?: Original;
}

/** Among more words than this, an image that differs is taken for an advertisement. */
const MOST_CAPTION_WORDS = 100;
/** Each costs a reading of its text. */
const MOST_COMPARED = 2;

const digestOf = (data: string | Uint8Array): number => createHash('sha256').update(data).digest().readUIntBE(0, 6);

export const copyOf = ({ id, url }: Pick<UrlRow, 'id' | 'url'>, how = 'it has the same content as'): UrlChange => ({
  state: 'discarded',
  reason: 'duplicate',
  message: `${how} ${url}`,
  duplicateOf: id,
});

/** Call within a transaction. */
export class Duplicates {
  constructor(
    private readonly store: Pick<Store, 'urls' | 'pages' | 'files' | 'records' | 'fingerprints'>,
    private readonly frontier: Pick<Frontier, 'noteChanged'>,
    private readonly rules: Pick<Options, 'keepDuplicates' | 'ignoreParam'>,
  ) {}

  likenessOf(id: number, capture: PageCapture | FileCapture, passages: readonly Passage[]): Likeness {
    if (capture.kind === 'file') return this.#exactly(id, digestOf(capture.body), []);
    const { content } = capture;
    const words = wordsIn(passages);
    const media = words.length > MOST_CAPTION_WORDS ? [] : content.media;
    const shown = JSON.stringify([media, content.fields]);
    const exact = this.#exactly(id, digestOf(`${content.title}\n${shown}\n${content.mainText}`), media);
    if (exact.original || this.rules.keepDuplicates) return exact;

    const { fingerprints } = this.store;
    const keys = likenessKeys(words, `${shown}${content.headings[0] ?? ''}`);
    const canonical = normalise(content.canonical ?? '', this.rules.ignoreParam);
    const named = canonical ? this.store.urls.savedAt(canonical)?.id : undefined;
    const likely = fingerprints.sharing(id, keys).slice(0, MOST_COMPARED);
    // A page that was saved stays so in a recrawl, even if a later one holds all that it says.
    if (fingerprints.original(id)) return { ...exact, keys: [exact.digest, ...keys] };
    for (const each of new Set(named && named !== id && keys.length && !media.length ? [named, ...likely] : likely)) {
      const original = fingerprints.original(each);
      if (original && isNearCopy(content, words, original, each === named)) return { ...exact, original };
    }
    return { ...exact, keys: [exact.digest, ...keys] };
  }

  /** The page that these URLs were taken for has changed or gone, so each is judged anew. */
  releaseCopiesOf(id: number, isReleased: (copy: UrlRow) => boolean): void {
    for (const copy of this.store.fingerprints.duplicatesOf(id).filter(isReleased)) {
      this.#change(copy, { ...WAITING, duplicateOf: null });
    }
  }

  /** Makes `heir` the URL under which the content of a saved page is kept. */
  handOver(id: number, heir: UrlRow): void {
    const { urls, pages, files, records, fingerprints } = this.store;
    const { file, mhtml, archive } = records.withoutText(id) ?? {};
    pages.drop(id);
    for (const copy of [urls.get(id), ...fingerprints.duplicatesOf(id)])
      this.#change(copy, { ...copyOf(heir), relevance: null });
    // A recrawl keeps the page until it ends.
    if (!records.withoutText(id)?.file) files.remove([file, mhtml, archive].filter((path) => path !== undefined));
  }

  #exactly(id: number, digest: number, media: readonly string[]): Likeness {
    const { fingerprints } = this.store;
    if (this.rules.keepDuplicates) return { digest, media, keys: [] };
    const candidates = fingerprints.sharing(id, [digest]).map((each) => fingerprints.original(each));
    return { digest, media, keys: [digest], original: candidates.find((each) => each?.digest === digest) };
  }

  #change(row: UrlRow, change: UrlChange): void {
    this.frontier.noteChanged(this.store.urls.change(row, change));
  }
}
