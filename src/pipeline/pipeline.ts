/** Wires the parts that keep a crawl's books: what is found, and what becomes of each visit. */
import type { Options } from '../config/options.js';
import { Duplicates } from '../dedup/duplicates.js';
import { TrapDetector } from '../dedup/trap-detector.js';
import { Variants } from '../dedup/url-parameters.js';
import type { Admission } from '../discovery/admission.js';
import { Discovery } from '../discovery/discovery.js';
import type { Frontier } from '../frontier/frontier.js';
import { Focus } from '../scoring/focus.js';
import { Scorer } from '../scoring/scorer.js';
import type { Store } from '../store/store.js';
import { PageProcessor } from './page-processor.js';
import { ResultRecorder } from './result-recorder.js';

export interface Books {
  readonly discovery: Discovery;
  readonly ledger: ResultRecorder;
}

export function booksOf(store: Store, frontier: Frontier, admission: Admission, options: Options): Books {
  const terms = store.meta.get('topicTerms');
  const focus = terms && new Focus(terms, store.lessons);
  const scorer = new Scorer(store, frontier, focus, options);
  const variants = new Variants(store, options);
  const endless = new TrapDetector(store, frontier);
  const duplicates = new Duplicates(store, frontier, options);
  const discovery = new Discovery({ store, frontier, admission, scorer, variants }, options);
  const keeper = new PageProcessor({ store, focus, scorer, discovery, duplicates, variants, endless }, options);
  const ledger = new ResultRecorder({ store, frontier, admission, keeper }, options);
  return { discovery, ledger };
}
