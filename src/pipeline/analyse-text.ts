/** The costly part of analysis: words, fingerprints, summary and the index's tokens. It is also a thread's entry. */

import { linesToSample } from '../content/site.js';
import { type ComparedContent, type Fingerprint, fingerprintOfPage } from '../dedup/fingerprint.js';
import type { AnalysisSettings, Content } from '../model.js';
import { termsToSample } from '../scoring/idf.js';
import { relevanceModelNamed } from '../scoring/relevance/models.js';
import { languageOf } from '../text/language.js';
import { countTerms, passagesOf } from '../text/passages.js';
import { type PageTokens, pageTokens } from '../text/search-tokens.js';
import { type Summary, summarise } from '../text/summary.js';

export interface TextToAnalyse {
  readonly url: string;
  readonly content: ComparedContent & Pick<Content, 'description' | 'language'>;
  readonly settings: AnalysisSettings;
}

export interface TextAnalysis extends Summary {
  readonly settings: AnalysisSettings;
  readonly fingerprint: Fingerprint;
  readonly language: string;
  readonly tokens: PageTokens;
  /** The hashes of the lines by which the host's boilerplate is learned. */
  readonly sampledLines: readonly number[];
  /** Absent without a topic. `features` are the relevance model's own. */
  readonly topic?: { readonly sampledTerms: readonly string[]; readonly features: unknown };
}

export async function analyseText({ url, content, settings }: TextToAnalyse): Promise<TextAnalysis> {
  const passages = passagesOf(content, new Set(settings.boilerplate));
  const counts = countTerms(content, passages);
  const model = settings.relevanceModel === undefined ? undefined : relevanceModelNamed(settings.relevanceModel);
  return {
    settings,
    ...summarise(passages, counts),
    fingerprint: fingerprintOfPage(url, content, passages, counts),
    language: languageOf(content.mainText, content.language),
    tokens: pageTokens(content.title, content.mainText),
    sampledLines: linesToSample(passages.map(({ hash }) => hash)),
    topic: model && { sampledTerms: termsToSample(counts), features: await model.measure(content, counts) },
  };
}
