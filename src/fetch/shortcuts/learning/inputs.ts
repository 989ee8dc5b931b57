/** A page's inputs are all that its scripts can read: its markup, its inline code and data, and files of its own. Pure. */
import { LRUCache } from 'lru-cache';
import { dataSignals, PageWords } from './data-signals.js';
import { digestOf, type RawPage, type Scripts } from './scripts.js';
import { markupSignals } from './signals.js';
import type { ScriptNames, VocabularyData } from './vocabulary.js';
import { namesInFile, Vocabulary } from './vocabulary.js';

/** A larger file is a library, not one page's data. */
export const MAX_FILE_CHARS = 1_000_000;

export const MAX_TEMPLATES = 100;

/** By address. Undefined for one that could not be read. */
export type Files = ReadonlyMap<string, string | undefined>;

export interface Inputs {
  readonly signals: ReadonlySet<string>;
  /** The signals of each piece of code or data, by its address or digest. */
  readonly pieces: ReadonlyMap<string, ReadonlySet<string>>;
}

/** The body of a failed request is the server's, and says nothing of the page. */
export const fileText = (status: number, body: string | undefined): string | undefined =>
  status === 200 ? body : `status = ${status}`;

export interface InputsCopy {
  readonly vocabularies: readonly (readonly [template: string, data: VocabularyData])[];
  readonly cleared: readonly string[];
}

export class InputReader {
  /** By template. */
  readonly #vocabularies = new LRUCache<string, Vocabulary>({ max: MAX_TEMPLATES, memoMethod: () => new Vocabulary() });
  /** By digest, since templates share most of their scripts. */
  readonly #namesInFiles = new LRUCache<string, ScriptNames>({ max: 1000 });
  /** Pieces whose signals are all harmless, which need not be fetched or read again. */
  readonly #cleared = new LRUCache<string, true>({ maxSize: 2000, sizeCalculation: () => 1 });

  constructor(copy?: InputsCopy) {
    for (const [template, data] of copy?.vocabularies ?? []) this.#vocabularies.set(template, new Vocabulary(data));
    for (const piece of copy?.cleared ?? []) this.clear(piece);
  }

  copy(templates: readonly string[]): InputsCopy {
    return {
      vocabularies: templates.map((key) => [key, this.vocabularyOf(key).data]),
      cleared: [...this.#cleared.keys()],
    };
  }

  vocabularyOf(template: string): Vocabulary {
    return this.#vocabularies.memo(template);
  }

  /** `source` is absent if the browser no longer has the script. */
  addScript(template: string, address: string, digest = '', source?: string): void {
    const read = (): ScriptNames => {
      const names = this.#namesInFiles.get(digest) ?? namesInFile(source ?? '');
      this.#namesInFiles.set(digest, names);
      return names;
    };
    this.vocabularyOf(template).addFile(address, digest, source === undefined ? undefined : read);
  }

  isCleared(address: string): boolean {
    return this.#cleared.get(address) ?? false;
  }

  clear(piece: string): void {
    this.#cleared.set(piece, true);
  }

  forgetCleared(): void {
    this.#cleared.clear();
  }

  read(page: RawPage, { template, inline }: Scripts, files: Files): Inputs {
    const pieces = new Map<string, ReadonlySet<string>>();
    if (!template) return { signals: new Set(), pieces };
    const signals = markupSignals(page, this.vocabularyOf(template), template);
    const words = new PageWords(page);
    for (const [key, text] of [...inline.map((code) => [digestOf(code), code] as const), ...files]) {
      if (this.isCleared(key)) continue;
      const isReadable = text !== undefined && (text.length <= MAX_FILE_CHARS || !files.has(key));
      const own = isReadable ? dataSignals(text, words) : new Set([`file\n${key}`]);
      pieces.set(key, own);
      for (const signal of own) signals.add(signal);
    }
    return { signals, pieces };
  }
}
