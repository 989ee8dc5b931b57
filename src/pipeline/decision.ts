/** What passes between the stages: a visit that has ended, and all that is to be written about it. */
import type { LinkPlan } from '../discovery/link-planner.js';
import type { Observation } from '../frontier/url-states.js';
import type { Capture } from '../model.js';
import type { Reward } from '../scoring/rewards.js';
import type { Attempt } from '../store/attempts.js';
import type { LearnedDraft } from '../store/learned.js';
import type { SavedPage } from '../store/pages.js';
import type { UrlRow } from '../store/urls.js';
import type { Outcome } from './classify.js';
import type { Transition } from './decide.js';
import type { AnalysedPage, PageDecision } from './decide-page.js';

export interface VisitResult {
  readonly capture: Capture;
  readonly outcome: Outcome;
  readonly startedAt: number;
}

export type Move = readonly [id: number, transition: Transition];

export interface Decision {
  readonly row: UrlRow;
  readonly transition: Transition;
  readonly seen?: Observation;
  /** What then becomes of other URLs, in order. */
  readonly moves: readonly Move[];
  /** The saved pages that were reached by a redirect, and are now to be filed under their own address. */
  readonly refiledIds?: readonly number[];
  readonly learned?: LearnedDraft;
  readonly reward?: Reward;
}

export interface VisitDecision extends Decision {
  readonly attempt: Attempt;
  /** The visit's files are kept, as a page's own or as the evidence of a failure. */
  readonly keepsFiles: boolean;
  /** Given if a page or a file was weighed. */
  readonly page?: AnalysedPage & PageDecision & { readonly links?: LinkPlan };
  readonly saved?: SavedPage;
}
