/** Recognises a hash address that only points into a page which has been explored, so that it is not explored again. */
import { LRUCache } from 'lru-cache';
import type { PageCapture } from '../../model.js';
import { withoutFragment } from '../../urls/normalise.js';

export interface ExploredPage {
  readonly url: string;
  readonly first: readonly string[];
  readonly all: ReadonlySet<string>;
  /** The names of the controls that it had at any time. */
  readonly controls: ReadonlySet<string>;
}

const linesOf = ({ content }: PageCapture): string[] => content.text.split('\n');

/** The page shows nothing that the explored one did not. */
export const addsNothingTo = ({ all }: ExploredPage, page: PageCapture): boolean =>
  linesOf(page).every((line) => all.has(line));

export class Views {
  readonly #byDocument = new LRUCache<string, ExploredPage>({ max: 20 });

  /** `explored` is `page` with what exploring added. */
  note(page: PageCapture, explored: PageCapture, controls: ReadonlySet<string>): void {
    const document = withoutFragment(page.url);
    if (explored.content.text === page.content.text || this.#byDocument.has(document)) return;
    this.#byDocument.set(document, { url: page.url, first: linesOf(page), all: new Set(linesOf(explored)), controls });
  }

  /** The explored page that this one is a view of: it shows all that that one showed at first. */
  wholeOf(page: PageCapture): ExploredPage | undefined {
    const whole = page.url.includes('#') ? this.#byDocument.get(withoutFragment(page.url)) : undefined;
    if (!whole || whole.url === page.url) return undefined;
    const lines = new Set(linesOf(page));
    return whole.first.every((line) => lines.has(line)) ? whole : undefined;
  }
}
