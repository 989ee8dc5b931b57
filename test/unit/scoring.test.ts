import { describe, expect, test } from 'vitest';
import { type LineSample, sampleWith } from '../../dist/content/site.js';
import { minHashKeys } from '../../dist/dedup/min-hash.js';
import { UrlParameters } from '../../dist/dedup/url-parameters.js';
import { HostPace } from '../../dist/frontier/pace.js';
import { focusOn } from '../../dist/scoring/focus.js';
import { Predictor } from '../../dist/scoring/predictor.js';
import { topicTermsOf } from '../../dist/scoring/topic.js';
import { draftOf, learnedFrom } from '../../dist/store/learned.js';
import { languageOf } from '../../dist/text/language.js';
import { countTerms, passagesOf } from '../../dist/text/passages.js';
import { summarise } from '../../dist/text/summary.js';
import { termsOf } from '../../dist/text/words.js';
import { prose } from '../rig/site.js';

const inMemory = () => learnedFrom(() => new Map());
const focusOnOtters = (learned = inMemory()) => focusOn(topicTermsOf('river otters', []), learned);
const countsOf = (mainText: string, title = '') => countTerms({ title, mainText }, passagesOf({ title, mainText }));

describe('text', () => {
  test('terms are stemmed, folded and simplified, without stop words', () => {
    expect(termsOf('The Otters’ café uses C++')).toEqual(['otter', 'cafe', 'use', 'c++']);
    expect(termsOf('網絡爬蟲的設計')).toEqual(termsOf('网络爬虫的设计'));
  });

  test('a line is boilerplate once three pages and most of the sample have it, and the sample ends', () => {
    const samples: (LineSample | undefined)[] = [];
    for (let page = 0; page < 13; page++) samples.push(sampleWith(samples.at(-1), [7, 100 + page]));
    expect([1, 2, 11, 12].map((at) => samples[at]?.boilerplate)).toEqual([[], [7], [7], undefined]);
  });

  test('a summary is the sentences on the subject, and its keywords are spelled as the page spells them', () => {
    const page = {
      title: 'Otters',
      mainText: 'Home\nOtters hunt fish in the rivers where otters live all year.\nLogin',
    };
    const { summary, keywords } = summarise(passagesOf(page), countTerms(page, passagesOf(page)));
    expect([summary, keywords[0]]).toEqual(['Otters hunt fish in the rivers where otters live all year.', 'otters']);
  });

  test('a declared language stands, unless the text is Chinese under another name', () => {
    expect([languageOf('Bonjour', 'fr'), languageOf('水獭生活在河流附近。', 'en'), languageOf('Hi')]).toEqual([
      'fr',
      'zh',
      '',
    ]);
  });
});

describe('relevance', () => {
  const assess = (text: string, title?: string, state?: unknown) => {
    const { model, topic, sample } = focusOnOtters();
    return model.assess(countsOf(text, title), { topic, idf: sample.idf, state });
  };

  test('grows with the share of the topic that a page has, and with a title', () => {
    const levels = [
      assess(prose(1)),
      assess(`otter ${prose(1)}`),
      assess(`river otter ${prose(1)}`),
      assess(prose(1), 'River otter'),
    ];
    const values = levels.map(({ relevance }) => relevance);
    expect([values[0], new Set(values).size, values]).toEqual([0, 4, values.toSorted()]);
  });

  test('takes on a word that two relevant pages share', () => {
    const first = assess('river otter holt').state;
    const second = assess('river otter holt', '', first).state;
    expect([assess('holt', '', first).relevance, assess('tax', '', second).state]).toEqual([0, undefined]);
    expect(assess('holt', '', second).relevance).toBeGreaterThan(0);
  });

  test('the IDF that a page is judged by is the one that holds once it is added, and after a resume', () => {
    const learned = inMemory();
    const { sample } = focusOnOtters(learned);
    const foreseen = ['otter', 'heron'].map(sample.including(['otter']));
    sample.add(['otter']);
    expect(['otter', 'heron'].map(focusOnOtters(learned).sample.idf)).toEqual(foreseen);
    expect(foreseen[0]).toBeLessThan(foreseen[1] as number);
  });
});

test("a visit's worth raises its folder, in a draft until that is saved", () => {
  const learned = inMemory();
  const { extractor } = focusOnOtters(learned);
  const draft = draftOf(learned);
  const folderPart = (tables: typeof learned, url: string) =>
    new Predictor(extractor, tables).partsOf({ url, depth: 1, inlinks: 1, rank: 0 }, extractor.ofUrl(url))
      .folder as number;
  const before = folderPart(learned, 'http://a.test/good/2');
  new Predictor(extractor, draft).learn('http://a.test/good/1', extractor.ofUrl('http://a.test/good/1'), 1);
  expect(folderPart(draft, 'http://a.test/good/2')).toBeGreaterThan(folderPart(draft, 'http://a.test/other/2'));
  expect(folderPart(learned, 'http://a.test/good/2')).toBe(before);
  draft.save();
  expect(folderPart(learned, 'http://a.test/good/2')).toBe(folderPart(draft, 'http://a.test/good/2'));
});

test('near copies share most MinHash keys, and other texts none', () => {
  const keys = (text: string) => minHashKeys(text.split(' '));
  const shared = (text: string) => keys(text).filter((key) => keys(prose(1, 400)).includes(key)).length;
  expect(shared(`${prose(1, 400)} printed today`)).toBeGreaterThan(3);
  expect([shared(prose(2, 400)), keys(prose(1, 49))]).toEqual([0, []]);
});

test('a token is a session id once it has made no difference on two pages, and never if it has made one', () => {
  const parameters = new UrlParameters(inMemory());
  const visit = (path: string, digest: number) =>
    parameters.learnFromTokens({ url: `http://a.test${path}`, digest, bareDigests: new Map() });
  for (const [page, digest] of [
    ['/a', 1],
    ['/b', 2],
  ] as const) {
    expect(parameters.withoutSessionIds('http://a.test/c?s=abc129')).toContain('?s=');
    for (const token of ['abc123', 'abc124']) visit(`${page}?s=${token}`, digest);
    for (const id of [5, 6]) visit(`${page}?id=abc12${id}`, id);
  }
  expect(parameters.withoutSessionIds('http://a.test/c?s=abc129&id=abc127')).toBe('http://a.test/c?id=abc127');
  expect(parameters.withoutSessionIds('http://a.test/c?s=newest')).toBe('http://a.test/c?s=newest');
});

test("a host's delay runs from when a request leaves, and a request with no lease takes its turn too", () => {
  const pace = new HostPace(100);
  pace.noteLeased(1);
  expect(pace.nextStart).toBeUndefined();
  pace.noteSent(1, 1000);
  expect([pace.nextStart, pace.reserve(1010), pace.nextStart]).toEqual([1100, 1100, 1200]);
  expect([pace.slowDown({ notBefore: 5000 }), pace.slowDown({ delayMs: 50 }), pace.nextStart]).toEqual([
    true,
    false,
    5000,
  ]);
});
