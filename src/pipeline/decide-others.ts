/** The second stage for the other URLs that a visit bears on. It reads the store, and writes nothing. */
import { PatternYields, patternOfRow, type VisitYield } from '../dedup/pattern-yields.js';
import type { Capture } from '../model.js';
import type { Learned } from '../store/learned.js';
import { Recrawls } from '../store/recrawls.js';
import type { Store } from '../store/store.js';
import type { UrlRow } from '../store/urls.js';
import { routeVariantOf } from '../urls/parameters.js';
import { duplicateOf, stateAfter, type Transition } from './decide.js';
import type { Move } from './decision.js';

const requeued = ({ id }: UrlRow): Move => [id, { kind: 'requeue' }];

/** The URLs that were taken for copies of a page are judged anew if it has changed or gone. */
export function movesOfCopies(
  { fingerprints }: Store,
  row: UrlRow,
  transition: Transition,
  { digest = row.digest, finalUrl = row.finalUrl }: Partial<Pick<UrlRow, 'digest' | 'finalUrl'>> = {},
): Move[] {
  const state = stateAfter(transition);
  if (state === 'waiting' && transition.kind !== 'restart') return [];
  const isLost = row.digest !== null && (state !== 'done' || digest !== row.digest);
  // Copies that never had a visit were waiting to see this page. One that redirects here has no content of its own.
  const isAffected = (copy: UrlRow): boolean =>
    copy.visitOrder === null
      ? isLost || state === 'failed' || routeVariantOf(copy.url)?.bare === row.url
      : isLost && copy.finalUrl !== finalUrl;
  const copies = fingerprints.duplicatesOf(row.id);
  return (transition.kind === 'restart' ? copies : copies.filter(isAffected)).map(requeued);
}

/** `row` takes the place of these saved pages, so they and their copies become its duplicates. */
export const movesOfReplaced = ({ fingerprints }: Store, row: UrlRow, replacedIds: readonly number[]): Move[] =>
  replacedIds
    .flatMap((id) => [id, ...fingerprints.duplicatesOf(id).map((copy) => copy.id)])
    .map((id) => [id, duplicateOf(row, 'it has the same content as')]);

/** The URLs that name panels which a saved page holds need no visit of their own. */
export function movesOfPlaces({ urls }: Store, row: UrlRow, places: readonly string[]): Move[] {
  const waiting = places.flatMap((url) => urls.find(url) ?? []).filter(({ state }) => state === 'waiting');
  return waiting.flatMap(({ id, visitOrder }) =>
    visitOrder === null ? [[id, duplicateOf(row, 'it names a panel of')]] : [],
  );
}

/** How many of the pages that led to a page of content are credited with it: a list, and the lists that lead to that. */
const ANCESTORS_CREDITED = 3;

/** Teaches a URL's pattern what its visit gave. What was held back with a pattern that now gives something waits again. */
export function movesOfYield({ urls }: Store, row: UrlRow, given: VisitYield, learned: Learned): Move[] {
  const yields = new PatternYields(learned.patternYields);
  const reopened = new Set<string>();
  let page: UrlRow | undefined = row;
  for (let steps = 0; page && steps <= (given === 'content' || given === 'little' ? ANCESTORS_CREDITED : 0); steps++) {
    const parent = urls.parentOf(page);
    const pattern = patternOfRow(page, parent);
    if (!pattern) break;
    for (const each of steps ? yields.credit(page.url, pattern) : yields.learn(page.url, pattern, given))
      reopened.add(each);
    page = parent;
  }
  return [...reopened].flatMap((pattern) => urls.heldBackWith(pattern)).map(({ id }) => [id, { kind: 'reopen' }]);
}

/** All that a disproved shortcut has served is loaded in full, even a page that arrives only after the disproof. */
export function movesOfDisproved({ shortcuts, urls }: Store, row: UrlRow, capture: Capture): Move[] {
  const { kind, shortcut, disproved = [] } = capture;
  const isServedNow = kind === 'page' && shortcut !== undefined;
  const isUnsound = isServedNow && (disproved.includes(shortcut) || shortcuts.isDisproved(shortcut));
  const served = disproved
    .flatMap((name) => shortcuts.servedBy(name))
    .filter((id) => (id === row.id ? kind !== 'page' : urls.get(id).state !== 'processing'));
  return [...served, ...(isUnsound ? [row.id] : [])].map((id) => [id, { kind: 'requeue', fullLoad: 1 }]);
}

/**
 * Whether a page that was reached by a redirect may be filed under the address at which it was loaded. A seed and a
 * URL that a handler has enqueued keep the address that their user knows.
 */
export function mayBeRefiled({ db }: Store, page: UrlRow, own: UrlRow | undefined): boolean {
  if (!page.redirects || page.via === 'seed' || page.data !== null) return false;
  return !own || (own.id !== page.id && !own.redirects && own.data === null && !new Recrawls(db).holdsPage(own.id));
}
