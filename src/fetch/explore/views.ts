/** Recognises a hash address that only points into a page which has been explored, so that it is not explored again. */
import { LRUCache } from 'lru-cache';
import type { PageCapture } from '../../model.js';
import { withoutFragment } from '../../urls/normalise.js';

interface View {
  readonly url: string;
  readonly first: readonly string[];
  readonly all: ReadonlySet<string>;
}

const linesOf = ({ content }: PageCapture): string[] => content.text.split('\n');

export class Views {
  readonly #byDocument = new LRUCache<string, View>({ max: 20 });

  /** `explored` is `page` with what exploring added. */
  note(page: PageCapture, explored: PageCapture): void {
    const document = withoutFragment(page.url);
    if (explored.content.text === page.content.text || this.#byDocument.has(document)) return;
    this.#byDocument.set(document, { url: page.url, first: linesOf(page), all: new Set(linesOf(explored)) });
  }

  /** The explored page that this one is: it shows all that that one showed at first, and nothing that it did not reveal. */
  sameAs(page: PageCapture): string | undefined {
    const view = page.url.includes('#') ? this.#byDocument.get(withoutFragment(page.url)) : undefined;
    if (!view || view.url === page.url) return undefined;
    const lines = new Set(linesOf(page));
    return view.first.every((line) => lines.has(line)) && [...lines].every((line) => view.all.has(line))
      ? view.url
      : undefined;
  }
}
