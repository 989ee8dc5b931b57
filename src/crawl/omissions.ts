/** What a crawl lacks although it may have ended, and what would help. */
import type { Notice } from '../model.js';
import { Recrawls } from '../store/recrawls.js';
import type { Store } from '../store/store.js';

export interface Omission {
  readonly kind: 'cut-short' | 'unchecked' | 'unread-sitemap' | 'large-sitemap' | 'excluded-listing' | 'robots';
  readonly count: number;
  /** What they have in common, to follow the count: "cut short". */
  readonly label: string;
  readonly example: Notice;
  /** Names the flag or the command that would help. */
  readonly advice: string;
}

const WORDS: Record<Omission['kind'], Pick<Omission, 'label' | 'advice'>> = {
  'cut-short': {
    label: 'saved but cut short',
    advice: "Each record's cutShort says why. --timeout and --explore-time give pages longer",
  },
  unchecked: { label: 'could not be checked by the last recrawl', advice: '"dowser recrawl" asks for them again' },
  'unread-sitemap': { label: 'of the sitemaps could not be read', advice: '"dowser resume" asks for them again' },
  'large-sitemap': {
    label: 'of the sitemaps could be read only in part',
    advice: 'Give the addresses that are missing as seeds, with --seed-file',
  },
  'excluded-listing': {
    label: 'left out by --include, but likely to list more of what it wants',
    advice: 'Crawl again with one more --include that matches these',
  },
  robots: {
    label: 'kept out by robots.txt or noindex, so that nothing was saved',
    advice: 'If the site is yours, crawl it with --ignore-robots',
  },
};

export function omissionsOf({ db, meta, stats }: Store): Omission[] {
  const listed = (all: readonly Notice[] = []): { count: number; example?: Notice } => ({
    count: all.length,
    example: all[0],
  });
  const keptOut = stats.states().done ? undefined : stats.reasons().find(({ reason }) => reason === 'robots');
  const { url = '', message } = (keptOut && stats.example('discarded', 'robots')) ?? {};
  const found: Record<Omission['kind'], { count: number; example?: Notice }> = {
    'cut-short': stats.cutShort(),
    unchecked: listed(new Recrawls(db).unchecked()),
    'unread-sitemap': listed(meta.get('unreadSitemaps')),
    'large-sitemap': listed(meta.get('sitemapsPastLimit')),
    'excluded-listing': listed(meta.get('excludedListings')),
    robots: { count: keptOut?.count ?? 0, example: message ? { url, message } : undefined },
  };
  return (Object.keys(found) as Omission['kind'][]).flatMap((kind) => {
    const { count, example } = found[kind];
    return example ? { kind, count, example, ...WORDS[kind] } : [];
  });
}
