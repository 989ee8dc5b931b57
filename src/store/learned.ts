/** What a crawl has learned, with a table for each kind of thing, so that a resumed crawl knows it too. */
import type { LineSample } from '../content/site.js';
import type { Database } from './database.js';
import { DraftTable, StoredTable, type Table } from './table.js';

export interface LearnedRows {
  /** By host: the lines of its first pages. */
  hostLines: LineSample;
  /** By host: the boilerplate lines that are made of links, and a hash of the boilerplate that they were chosen from. */
  hostMenus: { readonly boilerplateHash: number; readonly lines: readonly string[] };
  /** By a count from 0: the terms of one of the first pages, with spaces between them. */
  idfSamples: { readonly terms: string };
  /** By the model's name. */
  relevanceModels: { readonly state: unknown };
  /** Under `topic`: how many distinct links have been seen, and how many of them had each of the topic's terms. */
  linkTermCounts: { readonly links: number; readonly withTerm: readonly number[] };
  /** By folder or sibling group: its visits, what they were worth together, and how much they widened the crawl. */
  groupYields: { readonly visits: number; readonly worth: number; readonly breadth: number };
  /** By word of an address or an anchor: its weight in a logistic regression. */
  tokenWeights: { readonly weight: number };
  /** By URL pattern. */
  patternYields: {
    /** How many of its visits gave something new, and how many of those were mostly new content. */
    readonly yields: number;
    readonly withContent: number;
    /** How many of its latest visits in a row gave nothing. */
    readonly misses: number;
    /** The same, counting also the pages that were new only by a figure. */
    readonly withoutNewText: number;
    /** The hashes of the figures of the latest pages that had only the words of an earlier one. */
    readonly recentFigures: readonly (readonly number[])[];
    /** The places of the figures that differ between two loads of one URL. */
    readonly changingPlaces: readonly number[];
  };
  /** By a host's first folder: how many second loads in a row have shown no page to be a duplicate. */
  secondLoads: { readonly inVain: number };
  /** By a route's parameter and its page or origin: how often its value made no difference, and how often it did. */
  anchorParameters: { readonly same: number; readonly different: number };
  /** By parameter and origin: whether its value has ever made a difference, and the pages on which it made none. */
  tokenParameters: { readonly matters: 0 | 1; readonly samePages: readonly string[] };
  /** By origin: the parameters that have proved to be session ids. */
  sessionParameters: { readonly names: readonly string[] };
  /** By parameter and page: the first value that was visited, and the digest of what it gave. */
  firstVariants: { readonly value: string; readonly digest: number };
}

type Name = keyof LearnedRows;

export type Learned = { readonly [name in Name]: Table<LearnedRows[name]> };

const JSON_COLUMNS: { readonly [name in Name]: readonly (keyof LearnedRows[name])[] } = {
  hostLines: ['counts', 'boilerplate'],
  hostMenus: ['lines'],
  idfSamples: [],
  relevanceModels: ['state'],
  linkTermCounts: ['withTerm'],
  groupYields: [],
  tokenWeights: [],
  patternYields: ['recentFigures', 'changingPlaces'],
  secondLoads: [],
  anchorParameters: [],
  tokenParameters: ['samePages'],
  sessionParameters: ['names'],
  firstVariants: [],
};

/** Every table, each as `make` gives it. */
export const learnedFrom = (make: (name: Name) => Table<object>): Learned =>
  Object.fromEntries(Object.keys(JSON_COLUMNS).map((name) => [name, make(name as Name)])) as Learned;

export const learnedOn = (db: Database): Learned =>
  learnedFrom((name) => new StoredTable<Record<string, unknown>>(db, name, JSON_COLUMNS[name]));

/** Lets a decision learn, and go by what it has learned, while the store stays as it is until `save`. */
export interface LearnedDraft extends Learned {
  save(): void;
}

export function draftOf(learned: Learned): LearnedDraft {
  const tables = learnedFrom((name) => new DraftTable<object>(learned[name]));
  const save = (): void => {
    for (const table of Object.values(tables)) (table as DraftTable<object>).save();
  };
  return { ...tables, save };
}
