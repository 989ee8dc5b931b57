/** Where a page's Markdown file lies, and links that lead from one such file to another. */
import { posix } from 'node:path';
import type { PageRecord } from '../model.js';
import { fileStem } from '../urls/file-names.js';
import { LinkTargets } from './link-targets.js';
import { hasText, type MarkdownPage } from './page-markdown.js';
import type { Selection } from './selection.js';

/** Named as its HTML is in the crawl's folder. */
export const markdownPath = ({ file, url }: PageRecord): string =>
  `${/^pages\/(.*)\.html$/.exec(file ?? '')?.[1] ?? fileStem(url)}.md`;

/** The address of a link. Escapes and code are matched too, so that they are passed over. */
const ADDRESS = /\\.|(?<!`)(`+)(?!`)[\s\S]*?(?<!`)\1(?!`)|(?<=\]\()((?:\\.|[^\s()\\])+)/g;

const escaped = (address: string): string => address.replace(/[\\()]/g, '\\$&');

export class LocalLinks {
  readonly #targets: LinkTargets;

  constructor(selection: Selection) {
    this.#targets = new LinkTargets(selection, (id) => {
      const record = selection.byId(id);
      return record && hasText(record) ? markdownPath(record) : undefined;
    });
  }

  /** Any other link is made absolute, since one in a site's own Markdown file may not be. */
  rewrite({ record, url: base, markdown }: MarkdownPage): string {
    const folder = posix.dirname(markdownPath(record));
    return markdown.replace(ADDRESS, (all, _fence: string, address?: string) => {
      const url = address ? URL.parse(address.replace(/\\(.)/g, '$1'), base) : null;
      if (!url || !/^https?:$/.test(url.protocol)) return all;
      const target = this.#targets.find(url);
      return escaped(target ? encodeURI(posix.relative(folder, target.path)) + target.anchor : url.href);
    });
  }
}
