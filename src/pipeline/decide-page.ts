/**
 * The second stage for a page or a file: whether it is new and on the topic, what it teaches, and what its links add.
 * It writes nothing: what is learned goes into a draft.
 */

import type { HandlerOutput } from '../config/handler.js';
import type { Options } from '../config/options.js';
import { sampleWith } from '../content/site.js';
import { differsOnlyByLoad, isWorthSecondLoad, learnFromSecondLoad } from '../dedup/duplicates.js';
import { addressKey } from '../dedup/fingerprint.js';
import { PatternYields, patternOfRow, type VisitYield } from '../dedup/pattern-yields.js';
import { UrlParameters } from '../dedup/url-parameters.js';
import type { Admission } from '../discovery/admission.js';
import {
  type InheritedState,
  type KnownLinks,
  type LinkPlan,
  LinkPlanner,
  type PlanningRules,
} from '../discovery/link-planner.js';
import { type LinkedUrls, linkedUrlsOf } from '../discovery/linked-urls.js';
import type { NewUrl } from '../frontier/url-states.js';
import type { FileCapture, PageCapture, SkipReason } from '../model.js';
import type { Focus } from '../scoring/focus.js';
import { parseLinkFeatures } from '../scoring/link-features.js';
import { LinkScorer } from '../scoring/link-scorer.js';
import { Predictor, worthOf } from '../scoring/predictor.js';
import { type Reward, rewardVisit } from '../scoring/rewards.js';
import type { Original } from '../store/fingerprints.js';
import { draftOf, type Learned, type LearnedDraft } from '../store/learned.js';
import { addressOf, type UrlRow } from '../store/urls.js';
import type { PageText } from '../text/passages.js';
import { normalise } from '../urls/normalise.js';
import { routeVariantOf } from '../urls/parameters.js';
import { type Analysis, contentOf } from './analyse.js';
import { duplicateOf, type Transition } from './decide.js';
import type { PageFacts } from './facts.js';

export type PageRules = PlanningRules &
  Pick<Options, 'minRelevance' | 'sitemap' | 'keepDuplicates' | 'ignoreParam' | 'exhaustive' | 'overrule'>;

export interface DecisionContext {
  readonly learned: Learned;
  /** Absent without a topic. */
  readonly focus?: Focus;
  readonly admission: Admission;
  readonly rules: PageRules;
}

export interface AnalysedPage {
  readonly capture: PageCapture | FileCapture;
  readonly analysis: Analysis;
  readonly follow: boolean;
  /** Why it may not be kept, whatever it holds. */
  readonly skipped?: SkipReason;
  /** What the URL gave a moment before, if this is its second load. */
  readonly firstLoad?: PageText;
  /** What `onRecord` has made of it. */
  readonly hooked?: HandlerOutput & { readonly isRefused: boolean };
}

export interface PageDecision {
  readonly transition: Transition;
  readonly relevance: number | null;
  readonly learned: LearnedDraft;
  /** It is no copy and was never read before, so it joins the sample of the crawl's pages. */
  readonly isNew: boolean;
  /** Under which it is to be found as an original. */
  readonly keys: readonly number[];
  /** The saved pages that are to become this one's duplicates. */
  readonly replacedIds: readonly number[];
  /** A better address for the same content: the route that this address names a place in, or the canonical one. */
  readonly preferredUrl?: NewUrl;
  /** What the visit gave. Absent if that says nothing of its pattern, as when a recrawl finds no news. */
  readonly yielded?: VisitYield;
  /** The hashes of the parts that it is the first page to have. */
  readonly newParts: readonly number[];
  readonly linked: LinkedUrls;
  /** Absent if its links are not followed. */
  readonly inherited?: InheritedState;
  readonly reward?: Reward;
}

export function scorerFor({ focus, rules }: DecisionContext, learned: Learned): LinkScorer {
  return new LinkScorer(rules, focus && new Predictor(focus.extractor, learned));
}

const plannerFor = (context: DecisionContext, scorer: LinkScorer): LinkPlanner =>
  new LinkPlanner({ admission: context.admission, scorer, extractor: context.focus?.extractor }, context.rules);

/** Absent without a topic. The predictor learns into `learned`. */
export function rewardFor(
  row: UrlRow,
  parent: UrlRow | undefined,
  worth: number,
  { focus }: DecisionContext,
  learned: Learned,
): Reward | undefined {
  if (!focus) return undefined;
  const features = parseLinkFeatures(row.linkFeatures) ?? focus.extractor.ofUrl(row.url);
  return rewardVisit(new Predictor(focus.extractor, learned), { ...row, features }, parent, worth);
}

/** Only two loads of one URL can show which of a page's differences from another are no content. */
export function wantsSecondLoad(row: UrlRow, page: AnalysedPage, facts: PageFacts, learned: Learned): boolean {
  if (page.firstLoad || page.skipped || page.capture.kind === 'file' || facts.original || facts.wasSaved) return false;
  if (page.capture.isScripted || facts.aliases.length) return false;
  if (facts.similar && isWorthSecondLoad(learned.secondLoads, row.url)) return true;
  const pattern = facts.hasSameWords && row.pagesWithNothingNew > 0 ? patternOfRow(row, facts.parent) : undefined;
  return pattern !== undefined && new PatternYields(learned.patternYields).wantsSecondLoad(pattern);
}

function originalOf(row: UrlRow, page: AnalysedPage, facts: PageFacts, learned: Learned): Original | undefined {
  if (facts.original || !page.firstLoad) return facts.original;
  const content = contentOf(page.capture);
  const pattern = patternOfRow(row, facts.parent);
  if (pattern)
    new PatternYields(learned.patternYields).learnFromSecondLoad(pattern, page.firstLoad.mainText, content.mainText);
  if (!facts.similar) return undefined;
  const isDuplicate = differsOnlyByLoad(facts.similar, page.firstLoad, content);
  learnFromSecondLoad(learned.secondLoads, row.url, isDuplicate);
  return isDuplicate ? facts.similar : undefined;
}

function relevanceOf({ topic }: Analysis, isNew: boolean, focus: Focus, learned: Learned): number {
  const idf = isNew && topic ? focus.sample.including(topic.sampledTerms) : focus.sample.idf;
  const known = learned.relevanceModels.get(focus.modelName)?.state;
  const { relevance, state } = focus.model.assess(topic?.features, { topic: focus.topic, idf, state: known });
  if (isNew && state !== undefined) learned.relevanceModels.set(focus.modelName, { state });
  return Math.round(1000 * relevance) / 1000;
}

const isListing = ({ capture }: AnalysedPage): boolean => capture.kind === 'page' && capture.content.kind === 'listing';

function yieldOf(page: AnalysedPage, facts: PageFacts, isCopy: boolean): VisitYield {
  const { capture, analysis, skipped } = page;
  // Rows in another order have other figures at each place, and those are no data.
  if (skipped || isCopy || (facts.isCombination && !facts.isNovel)) return 'nothing';
  if (facts.hasSameWords) return { mainText: contentOf(capture, analysis.file).mainText };
  if (!facts.isNovel) return 'nothing';
  return facts.isRepetitive || isListing(page) ? 'little' : 'content';
}

function transitionOf(page: AnalysedPage, facts: PageFacts, original?: Original, offTopic?: string): Transition {
  if (page.skipped) return { kind: 'skip', ...page.skipped };
  if (original)
    return duplicateOf(
      original,
      facts.original ? 'it has the same content as' : 'but for what changes at each load, it is',
    );
  if (page.hooked?.isRefused) return { kind: 'skip', reason: 'excluded', message: 'onRecord has discarded it' };
  return offTopic
    ? { kind: 'skip', reason: 'off-topic', message: offTopic }
    : { kind: 'save', similarTo: facts.similar?.url };
}

export function decidePage(row: UrlRow, page: AnalysedPage, facts: PageFacts, context: DecisionContext): PageDecision {
  const { capture, analysis } = page;
  const { focus, rules } = context;
  const { digest, untitledDigest, minHashKeys } = analysis.fingerprint;
  const content = contentOf(capture, analysis.file);
  const learned = draftOf(context.learned);

  const copied = originalOf(row, page, facts, learned);
  // The canonical address and the bare route are the ones to keep, even if another address came first.
  const lesser = [...facts.aliases, ...(copied && routeVariantOf(copied.url)?.bare === row.url ? [copied] : [])];
  const isLesser = (other?: Original): boolean => !page.skipped && lesser.some(({ id }) => id === other?.id);
  const original = isLesser(copied) ? undefined : copied;
  const isNew = row.digest === null && !original;
  const lines = isNew && capture.kind === 'page' && sampleWith(learned.hostLines.get(row.host), analysis.sampledLines);
  if (lines) learned.hostLines.set(row.host, lines);

  const relevance = focus && relevanceOf(analysis, isNew, focus, learned);
  const isOffTopic = relevance !== undefined && relevance < rules.minRelevance;
  const offTopic = isOffTopic
    ? `its relevance of ${relevance} is under --min-relevance ${rules.minRelevance}`
    : undefined;
  const transition = transitionOf(
    page,
    { ...facts, similar: isLesser(facts.similar) ? undefined : facts.similar },
    original,
    offTopic,
  );
  const hasOwnWords = !original && !facts.hasSameWords;
  const yielded = yieldOf(page, facts, original !== undefined);
  const isGood = yielded === 'content' || yielded === 'little';

  const parameters = new UrlParameters(learned);
  const result = { url: row.url, digest: original?.digest ?? digest, bareDigests: facts.bareDigests };
  const bare = rules.keepDuplicates ? undefined : parameters.learnFromRoute(result, content.headings);
  const wasSeen = !rules.keepDuplicates && parameters.learnFromTokens(result);
  const linked = linkedUrlsOf(
    capture.kind === 'page' ? capture.content.links : (analysis.file?.links ?? []),
    (link) => {
      const url = normalise(link.url, rules.ignoreParam, link.isRoute);
      return url && parameters.withoutSessionIds(url);
    },
  );

  const worth = original ? 0 : worthOf(relevance ?? 0);
  // The rows of a list may differ from those of its other pages only in their numbers.
  const isNews = facts.isNovel && (hasOwnWords || (!original && isListing(page)));
  const inherited = {
    tunnel: isOffTopic ? row.tunnel + 1 : 0,
    pagesWithNothingNew: isNews ? 0 : row.pagesWithNothingNew + 1,
    vouches: isGood,
    isKept: transition.kind === 'save',
    referrer: focus?.extractor.referrerOf(row, content.title, worth, linked),
  };
  const isOriginal = transition.kind === 'save' && !rules.keepDuplicates;
  const follows = page.follow && !wasSeen && rules.sitemap !== 'only';
  // Only a second copy gives reason to ask for a canonical address that nothing links to.
  const wantsCanonical = follows && row.via !== 'seed' && !facts.knowsCanonical && (original ?? facts.similar);
  const preferred = bare && !facts.knowsBareRoute ? bare : wantsCanonical ? facts.canonical : undefined;
  const address = addressOf(row);
  const addressKeys = [
    addressKey('at', address, analysis.fingerprint),
    ...(facts.canonical && facts.canonical !== address
      ? [addressKey('names', facts.canonical, analysis.fingerprint)]
      : []),
  ];
  return {
    transition,
    relevance: relevance ?? null,
    learned,
    isNew,
    keys: [
      ...(hasOwnWords ? [facts.wordsKey] : []),
      ...(isOriginal ? [digest, untitledDigest, ...minHashKeys, ...addressKeys] : []),
    ],
    // One that waits for a recrawl may have changed, and is judged at its own visit.
    replacedIds: transition.kind === 'save' ? lesser.flatMap(({ id, state }) => (state === 'done' ? id : [])) : [],
    preferredUrl: preferred ? plannerFor(context, scorerFor(context, learned)).inPlaceOf(row, preferred) : undefined,
    yielded: isGood || row.digest === null ? yielded : undefined,
    newParts: facts.newParts,
    linked,
    inherited: follows ? inherited : undefined,
    reward: rewardFor(row, facts.parent, worth, context, learned),
  };
}

/** Scores the page's links by all that the page itself has taught. Nothing if they are not followed. */
export function decideLinks(
  row: UrlRow,
  { linked, inherited, learned, reward }: PageDecision,
  known: KnownLinks,
  context: DecisionContext,
): LinkPlan | undefined {
  if (!inherited) return undefined;
  const scorer = scorerFor(context, learned);
  const plan = plannerFor(context, scorer).links(row, linked, known, inherited);
  if (reward && reward.features.reward === undefined) scorer.predictor?.learnBreadth(reward.features, breadthOf(plan));
  return plan;
}

/** How many new URLs a page has led to that the crawl may visit. */
export const breadthOf = (plan?: LinkPlan): number => plan?.added.filter(({ features }) => features).length ?? 0;
