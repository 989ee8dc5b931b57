/** Turns seeds, links and sitemap entries into rows: normalised, admitted, scored and placed in the frontier. */
import type { Options } from '../config/options.js';
import type { Frontier } from '../frontier/frontier.js';
import { type Placing, priorityOf } from '../frontier/priority.js';
import type { Link, Refusal } from '../model.js';
import type { UrlChange, UrlRow, Urls } from '../store/urls.js';
import { importanceOf, rankShare, type Standing, sumOf } from '../topic/importance.js';
import type { Admission } from '../urls/admission.js';
import { normalise } from '../urls/normalise.js';

export type DiscoveryRules = Pick<Options, 'depth' | 'strategy' | 'ignoreParam' | 'scoreLink' | 'filterLink'>;

const WAITING = { state: 'waiting', reason: null, message: null } as const;
const stateFor = (refusal?: Refusal): Pick<UrlRow, 'state' | 'reason' | 'message'> =>
  refusal ? { state: 'discarded', ...refusal } : WAITING;

export const tooDeep = (limit: number | undefined): Refusal => ({
  reason: 'too-deep',
  message: `it is beyond --depth ${limit}`,
});

/** Call within a transaction. */
export class Discovery {
  constructor(
    private readonly urls: Urls,
    private readonly frontier: Pick<Frontier, 'noteChanged'>,
    private readonly admission: Admission,
    private readonly rules: DiscoveryRules,
  ) {}

  addSeeds(seeds: readonly string[]): void {
    for (const url of this.#unknown(seeds)) {
      const standing = { depth: 0, inlinks: 0, rank: 1 };
      const placed = this.#placed({ url, ...standing }, 'seed');
      this.#add(url, { via: 'seed', ...standing, ...placed, ...stateFor(this.admission.refuseSeed(url)) });
    }
  }

  /** A sitemap lists a whole site, so only what the crawl admits is recorded. */
  addListed(listed: readonly string[]): void {
    for (const url of this.#unknown(listed)) {
      const standing = { depth: 1, inlinks: 0, rank: 0 };
      const placed = this.#placed({ url, ...standing }, 'listed');
      if (this.#refuse({ url, ...standing, ...placed })) continue;
      this.#add(url, { via: 'sitemap', ...standing, ...placed, ...WAITING });
    }
  }

  /** The distinct pages among a page's links, each with the link that says most about it. */
  targetsOf(links: readonly Link[]): Map<string, Link> {
    const targets = new Map<string, Link>();
    for (const link of links) {
      const url = normalise(link.url, this.rules.ignoreParam);
      const known = url && targets.get(url);
      if (url && (!known || (known.inMenu && !link.inMenu) || !known.text)) targets.set(url, link);
    }
    return targets;
  }

  addLinks(parent: UrlRow, targets: ReadonlyMap<string, Link>): void {
    const share = rankShare(parent.rank, targets.size);
    let index = 0;
    for (const [url, link] of targets) {
      const foundOn = { visitOrder: parent.visitOrder ?? 0, position: index++ / targets.size };
      const known = this.urls.savedAt(url) ?? this.urls.find(url);
      if (known) this.#addEvidence(known, parent, link, share, foundOn);
      else {
        const standing = { depth: parent.depth + 1, inlinks: 1, rank: share };
        const placed = this.#placed({ url, ...standing, foundOn }, 'linked', link, parent);
        const refusal = this.#refuse({ url, ...standing, ...placed }, link, parent);
        const row = this.#add(url, {
          via: link.via,
          parentId: parent.id,
          ...standing,
          ...placed,
          ...stateFor(refusal),
        });
        this.urls.link(parent.id, row.id, link.text);
      }
    }
  }

  #addEvidence(known: UrlRow, parent: UrlRow, link: Link, share: number, foundOn: Placing['foundOn']): void {
    if (known.id === parent.id || !this.urls.link(parent.id, known.id, link.text)) return;
    const isFirstLink = known.via === 'sitemap' && known.parentId === null;
    let change: UrlChange = { inlinks: known.inlinks + 1, rank: known.rank + share };
    if (isFirstLink) change = { ...change, parentId: parent.id };
    if (known.visitOrder === null && known.state === 'waiting' && known.via !== 'seed') {
      change = { ...change, ...this.#placed({ ...known, ...change, foundOn }, 'linked', link, parent) };
    }
    const row = this.urls.change(known, change);
    this.frontier.noteChanged(row);
    if (row.depth > parent.depth + 1) this.#shorten(row, parent);
  }

  /** A shorter path to a page is also a shorter path to all that it links to. */
  #shorten(start: UrlRow, startParent: UrlRow): void {
    const queue = [{ id: start.id, parent: startParent }];
    for (const { id, parent } of queue) {
      const known = this.urls.get(id);
      const depth = parent.depth + 1;
      if (known.depth <= depth) continue;
      const isFreed = known.reason === 'too-deep' && depth <= (this.rules.depth ?? depth);
      const isUnvisited = known.visitOrder === null && (isFreed || known.state === 'waiting');
      const placed = isUnvisited && this.rules.strategy !== 'dfs' && !this.rules.scoreLink;
      const row = this.urls.change(known, {
        depth,
        parentId: parent.id,
        ...(isFreed && WAITING),
        ...(placed && this.#placed({ ...known, depth }, 'linked')),
        ...(isUnvisited && this.rules.strategy === 'bfs' && { priority: depth }),
      });
      this.frontier.noteChanged(row);
      for (const child of this.urls.childrenDeeperThan(id, depth + 1)) queue.push({ id: child.id, parent: row });
    }
  }

  #placed(
    standing: Standing & Pick<Placing, 'foundOn'>,
    via: 'seed' | 'linked' | 'listed',
    link?: Link,
    parent?: UrlRow,
  ): Pick<UrlRow, 'score' | 'scoreParts' | 'priority'> {
    const { url, depth, inlinks, foundOn } = standing;
    let parts = importanceOf(standing);
    if (this.rules.scoreLink && via !== 'seed') {
      const found = { url, depth, inlinks, score: sumOf(parts), text: link?.text ?? '', context: link?.context ?? '' };
      const given = this.rules.scoreLink({ ...found, parent: parent?.url });
      if (!Number.isFinite(given)) throw new TypeError(`scoreLink must give a number, but gave ${given} for ${url}`);
      parts = { scoreLink: given };
    }
    const score = sumOf(parts);
    const scoreParts = JSON.stringify(parts, (_name, value) =>
      typeof value === 'number' ? Number(value.toFixed(4)) : value,
    );
    return { score, scoreParts, priority: priorityOf(this.rules.strategy, { depth, score, foundOn }, via) };
  }

  #refuse(
    { url, depth, inlinks, score }: Standing & { score: number },
    link?: Link,
    parent?: UrlRow,
  ): Refusal | undefined {
    const refusal = this.admission.refuse(url, link);
    if (refusal) return refusal;
    const found = {
      url,
      depth,
      inlinks,
      score,
      text: link?.text ?? '',
      context: link?.context ?? '',
      parent: parent?.url,
    };
    if (this.rules.filterLink && !this.rules.filterLink(found))
      return { reason: 'excluded', message: 'filterLink refused it' };
    return depth > (this.rules.depth ?? depth) ? tooDeep(this.rules.depth) : undefined;
  }

  *#unknown(hrefs: readonly string[]): Generator<string> {
    for (const href of hrefs) {
      const url = normalise(href, this.rules.ignoreParam);
      if (url && !this.urls.find(url) && !this.urls.savedAt(url)) yield url;
    }
  }

  #add(url: string, values: Pick<UrlRow, 'state' | 'depth' | 'via'> & UrlChange): UrlRow {
    const row = this.urls.add({ url, host: new URL(url).host, ...values });
    this.frontier.noteChanged(row);
    return row;
  }
}
