/** Wires the parts that keep a crawl's books: what is found, and what becomes of each visit. */
import type { Options } from '../config/options.js';
import type { Frontier } from '../frontier/frontier.js';
import type { Store } from '../store/store.js';
import { Focus } from '../topic/focus.js';
import type { Admission } from '../urls/admission.js';
import { Discovery } from './discovery.js';
import { Duplicates } from './duplicates.js';
import { EndlessSpaces } from './endless-spaces.js';
import { Ledger } from './ledger.js';
import { Keeper } from './saving.js';
import { Scorer } from './scorer.js';
import { Variants } from './variants.js';

export interface Books {
  readonly discovery: Discovery;
  readonly ledger: Ledger;
}

export function booksOf(store: Store, frontier: Frontier, admission: Admission, options: Options): Books {
  const terms = store.meta.get('topicTerms');
  const focus = terms && new Focus(terms, store.lessons);
  const scorer = new Scorer(store, frontier, focus, options);
  const variants = new Variants(store, options);
  const endless = new EndlessSpaces(store, frontier);
  const duplicates = new Duplicates(store, frontier, options);
  const discovery = new Discovery({ store, frontier, admission, scorer, variants }, options);
  const keeper = new Keeper({ store, focus, scorer, discovery, duplicates, variants, endless }, options);
  const ledger = new Ledger({ store, frontier, admission, keeper }, options);
  return { discovery, ledger };
}
