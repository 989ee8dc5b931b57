/** The files of an offline copy. All but the two at its top lie one folder down, so that they name each other alike. */
import type { PageRecord } from '../../model.js';
import { ScratchMap } from '../../store/scratch.js';
import { LinkTargets } from '../link-targets.js';
import type { Selection } from '../selection.js';
import { UP } from '../static/assets.js';
import { staticPage } from '../static/page.js';
import { answersOf, type KeptAnswer, lookOf, resourcesOf } from '../static/resources.js';
import { escapeHtml } from '../static/tree.js';
import { AssetFiles, type SiteFile } from './asset-files.js';
import { contentsPage, type Listed } from './contents.js';
import { exploredVersion } from './explored.js';

const POLICY = `default-src 'none'; style-src 'self' file: data: 'unsafe-inline'; ${['img', 'font', 'media', 'frame']
  .map((kind) => `${kind}-src 'self' file: data:`)
  .join('; ')}; form-action 'none'`;
const HEAD = `<meta http-equiv="Content-Security-Policy" content="${POLICY}"><meta http-equiv="x-dns-prefetch-control" content="off">`;
/** A browser would run the scripts in these. */
const ACTIVE_FILE = /\.(s?html?|xht(ml)?|xml|xslt?|mht(ml)?|eml|rss|atom|rdf)$/;

/** Named as in the crawl's folder. A drawing is shown in a page, where its scripts cannot run. */
function pathOf({ file }: PageRecord): string | undefined {
  const path = file?.slice(file.indexOf('/') + 1);
  if (!path || file?.startsWith('pages/')) return path;
  return path.endsWith('.svg') ? `${path}.html` : ACTIVE_FILE.test(path) ? `${path}.txt` : path;
}

export class OfflineCopy {
  readonly #assets = new AssetFiles();
  /** One page may have loaded the font or the image that another names. */
  readonly #answers = new ScratchMap<KeptAnswer>();
  readonly #targets: LinkTargets;
  readonly #lacking = { pages: 0, first: '' };

  constructor(private readonly selection: Selection) {
    const { records } = selection.store;
    this.#targets = new LinkTargets(selection, (id) => pathOf(records.withoutText(id) as PageRecord));
  }

  *files(): Generator<SiteFile> {
    try {
      yield* this.#files();
    } finally {
      this.#assets.close();
      this.#answers.close();
    }
    this.#tellWhatIsMissing();
  }

  *#files(): Generator<SiteFile> {
    const { store, options, names } = this.selection;
    for (const id of store.records.ids(options)) {
      for (const [url, answer] of answersOf(store.files, store.records.withoutText(id) ?? {}))
        if (!/script|json|html/.test(answer.contentType ?? '')) this.#answers.set(url, answer);
    }
    const [seed] = (store.meta.get('options')?.seeds ?? []) as string[];
    const frontPath = seed && this.#targets.find(new URL(seed))?.path;
    const listed: Listed[] = [];
    let front: string | undefined;
    for (const record of this.selection.records()) {
      const path = pathOf(record);
      if (!path) continue;
      const look = lookOf(store.files, record);
      const explored = record.snapshot && record.html && look && exploredVersion(record.html, look);
      const exploredPath = explored ? path.replace(/html$/, 'explored.html') : undefined;
      const content = look === undefined ? this.#savedFile(record, path) : this.#page(record, look, UP, true);
      if (content === undefined) continue;
      yield { path, content };
      if (explored && exploredPath) yield { path: exploredPath, content: this.#page(record, explored, UP) };
      if (look !== undefined && (path === frontPath || front === undefined)) front = this.#page(record, look, '');
      yield* this.#assets.take();
      listed.push({ url: record.finalUrl ?? record.url, name: names.of(record.url), path, exploredPath });
    }
    const contents = contentsPage(listed);
    yield { path: 'contents.html', content: contents };
    yield { path: 'index.html', content: front ?? contents };
  }

  #page(record: PageRecord, html: string, top: string, isCounted = false): string {
    const resources = resourcesOf(this.selection.store.files, record, (url) => this.#answers.get(url));
    const linkTo = (target: string, from: string): string => {
      const found = this.#targets.find(new URL(target));
      return found ? from + encodeURI(found.path) + found.anchor : target;
    };
    const destination = { resources, folder: this.#assets, top, linkTo, head: HEAD };
    const page = staticPage(html, record.finalUrl ?? record.url, destination);
    const [first] = page.missing;
    if (first && isCounted) {
      this.#lacking.pages++;
      this.#lacking.first ||= first;
    }
    return page.html;
  }

  #savedFile(record: PageRecord, path: string): SiteFile['content'] | undefined {
    const body = this.selection.store.files.read(record.file ?? '');
    if (!body || !path.endsWith('.svg.html')) return body;
    const image = `<img src="data:image/svg+xml;base64,${body.toString('base64')}">`;
    return `<!DOCTYPE html><meta charset="utf-8">${HEAD}<title>${escapeHtml(record.url)}</title>${image}`;
  }

  #tellWhatIsMissing(): void {
    const { store, options } = this.selection;
    const { archive, mhtml, render } = store.meta.get('options') ?? {};
    const { pages, first } = this.#lacking;
    if (!(archive || mhtml) || render === 'never') {
      const advice = render === 'never' ? 'with --archive and without --render never' : 'with --archive';
      options.onNotice?.(
        `The copy lacks style sheets, styles that scripts made, fonts and images, as the crawl did not keep them. Crawl ${advice} to have them.`,
      );
    } else if (pages)
      options.onNotice?.(
        `Pages that lack an image or a style sheet which the crawl did not get: ${pages}, such as ${first}`,
      );
  }
}
