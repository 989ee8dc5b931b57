/** Makes a crawl's topic from its words and its example pages, which are fetched before the crawl begins. */
import { THE_SEEDS } from '../config/groups/focus.js';
import type { Options } from '../config/options.js';
import { CrawlError } from '../errors.js';
import { fileText } from '../extract/file-text.js';
import { clientWithFallback } from '../fetch/http/client.js';
import type { Capture } from '../model.js';
import type { Resolver } from '../net/address-guard.js';
import { contentOf } from '../pipeline/analyse.js';
import { classify } from '../pipeline/classify.js';
import { RobotsCache } from '../robots/cache.js';
import { topicTermsOf } from '../scoring/topic.js';
import { Database } from '../store/database.js';
import { Meta, type TopicTerms } from '../store/meta.js';
import { countTerms, passagesOf, type TermCounts } from '../text/passages.js';
import { normalise } from '../urls/normalise.js';
import { drive } from './drive.js';
import { addressKindsOf, identityOf } from './identity.js';
import { ListSource } from './list-source.js';

/** More examples add little to a topic, and the crawl waits for each. */
const MOST_SEEDS = 20;

function isStored(dir: string): boolean {
  if (!Database.existsIn(dir)) return false;
  const db = Database.open(dir);
  const terms = new Meta(db).get('topicTerms');
  db.close();
  return terms !== undefined;
}

async function termsIn(url: string, capture: Capture | undefined): Promise<TermCounts> {
  const outcome = capture && classify(capture, { ignoreRobots: true, linkedUrl: url, now: Date.now() });
  if (outcome?.kind !== 'save') {
    const cause = outcome && 'message' in outcome ? `${outcome.message} (${outcome.reason})` : 'it gave no page';
    throw new CrawlError(`the example page ${url} could not be fetched: ${cause}`);
  }
  const content = contentOf(
    outcome.capture,
    outcome.capture.kind === 'file' ? await fileText(outcome.capture) : undefined,
  );
  const counts = countTerms(content, passagesOf(content));
  if (!topicTermsOf('', [counts]).length)
    throw new CrawlError(`the example page ${url} has no words to learn a topic from`);
  return counts;
}

async function fetchExamples(options: Options, signal: AbortSignal, resolver?: Resolver): Promise<TermCounts[]> {
  const named = options.like.flatMap((each) => (each === THE_SEEDS ? options.seeds.slice(0, MOST_SEEDS) : each));
  const urls = [...new Set(named.flatMap((url) => normalise(url) ?? []))];
  const kinds = await addressKindsOf([...options.seeds, ...urls], options, resolver);
  const client = clientWithFallback(identityOf(options, kinds), { browser: options.browser, resolver });
  try {
    const robots = options.ignoreRobots ? undefined : new RobotsCache(client, options, signal);
    const source = new ListSource(urls, { ...options, robots, signal });
    await drive({
      source,
      options: { ...options, concurrency: 1 },
      identity: client.identity,
      resolver,
      signal,
      notice() {},
    });
    // The crawl may begin on the same host.
    await source.nextTurn();
    return signal.aborted ? [] : await Promise.all(urls.map((url, at) => termsIn(url, source.results[at]?.capture)));
  } finally {
    await client.close();
  }
}

/** Undefined if the crawl has no topic, has stored it already, or was stopped meanwhile. */
export async function topicTermsFor(
  dir: string,
  options: Options,
  signal: AbortSignal,
  resolver?: Resolver,
): Promise<TopicTerms | undefined> {
  const { topic, like } = options;
  if ((topic === undefined && !like.length) || isStored(dir)) return undefined;
  const examples = like.length ? await fetchExamples(options, signal, resolver) : [];
  return signal.aborted ? undefined : topicTermsOf(topic ?? '', examples);
}
