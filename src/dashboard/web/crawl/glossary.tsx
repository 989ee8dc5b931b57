/** What the figures of a crawl mean, in words. */
import type { ReactNode } from 'react';
import { Facts } from '../parts/notes.js';
import { useCrawl } from './context.js';

export const MEANINGS = {
  Score: 'How promising a URL looked before its visit, from 0 to 1. A best-first crawl visits the highest next.',
  Relevance: 'How well the text of a page matches the topic, from 0 to 1, measured once the page has been read.',
  'Harvest rate':
    'The share of the pages read so far that were on the topic. Without a topic, the share of visits that saved a page.',
  Depth: 'The fewest links that lead to a URL from a seed.',
} as const;

export function Glossary(): ReactNode {
  const hasTopic = useCrawl().harvestRate !== undefined;
  return (
    <details className="glossary">
      <summary className="faint">What the figures mean</summary>
      <Facts facts={{ ...MEANINGS, Relevance: hasTopic && MEANINGS.Relevance }} />
    </details>
  );
}
