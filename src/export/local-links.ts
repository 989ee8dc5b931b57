/** Where a page's Markdown file lies, and links that lead from one such file to another. */
import { posix } from 'node:path';
import { LRUCache } from 'lru-cache';
import type { PageRecord } from '../model.js';
import { fileStem } from '../urls/file-names.js';
import { normalise, routeOf } from '../urls/normalise.js';
import { routeVariantOf } from '../urls/parameters.js';
import { hasText, type MarkdownPage } from './page-markdown.js';
import type { Selection } from './selection.js';

/** Named as its HTML is in the crawl's folder. */
export const markdownPath = ({ file, url }: PageRecord): string =>
  `${/^pages\/(.*)\.html$/.exec(file ?? '')?.[1] ?? fileStem(url)}.md`;

/** The address of a link. Escapes and code are matched too, so that they are passed over. */
const ADDRESS = /\\.|(?<!`)(`+)(?!`)[\s\S]*?(?<!`)\1(?!`)|(?<=\]\()((?:\\.|[^\s()\\])+)/g;

const escaped = (address: string): string => address.replace(/[\\()]/g, '\\$&');

export class LocalLinks {
  /** Empty for a URL that has no file. */
  readonly #paths = new LRUCache<string, string>({ max: 20_000 });
  readonly #isExported: (id: number) => boolean;
  readonly #ignoredParams?: string[];

  constructor(private readonly selection: Selection) {
    this.#isExported = selection.store.records.tester(selection.options);
    this.#ignoredParams = selection.store.meta.get('options')?.ignoreParam as string[] | undefined;
  }

  /** Any other link is made absolute, since one in a site's own Markdown file may not be. */
  rewrite({ record, url: base, markdown }: MarkdownPage): string {
    const folder = posix.dirname(markdownPath(record));
    return markdown.replace(ADDRESS, (all, _fence: string, address?: string) => {
      const url = address ? URL.parse(address.replace(/\\(.)/g, '$1'), base) : null;
      const page = url && normalise(url.href, this.#ignoredParams);
      if (!url || !page) return all;
      const variant = routeVariantOf(page);
      const path = this.#pathOf(page) || (variant && this.#pathOf(variant.bare));
      if (!path) return escaped(url.href);
      const anchor = variant ? `#${encodeURIComponent(variant.value)}` : url.hash.slice(routeOf(url.hash).length);
      return escaped(encodeURI(posix.relative(folder, path)) + anchor);
    });
  }

  #pathOf(url: string): string {
    let path = this.#paths.get(url);
    if (path === undefined) {
      const { urls } = this.selection.store;
      const row = urls.find(url) ?? urls.savedAt(url);
      const id = [row?.id, row?.duplicateOf].find((each) => each && this.#isExported(each));
      const record = id ? this.selection.byId(id) : undefined;
      path = record && hasText(record) ? markdownPath(record) : '';
      this.#paths.set(url, path);
    }
    return path;
  }
}
