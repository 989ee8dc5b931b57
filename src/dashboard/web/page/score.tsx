/** A URL's score, and what each of its parts stands for. */
import type { ReactNode } from 'react';
import type { Explanation } from '../../../query/explanation.js';
import { MEANINGS } from '../crawl/glossary.js';
import { label, number } from '../format.js';
import { Card, Facts } from '../parts/notes.js';

const PART_MEANINGS: Readonly<Record<string, string>> = {
  anchor: 'Does the link’s text name the topic?',
  context: 'Do the words around the link name it?',
  trail: 'Do the heading and list items above the link name it?',
  title: 'Does the title of the linking page name it?',
  url: 'Do the words of the address name it?',
  parent: 'Were the pages that lead here relevant?',
  siblings: 'Did the links beside it lead to relevant pages?',
  folder: 'Were other pages in its folder relevant?',
  learned: 'Did links with the same words lead to relevant pages?',
  hub: 'Does it look like a table of contents?',
  inlinks: 'Do many pages link to it?',
  rank: 'Do important pages link to it?',
  shape: 'Is its address short, with few parameters?',
  depth: 'Is it few links away from a seed?',
};

export function Score({
  explanation: { score, scoreParts, order, visitOrder },
}: {
  explanation: Explanation;
}): ReactNode {
  const parts = Object.entries(scoreParts).map(([name, value]) => [
    label(name),
    <>
      {value.toFixed(3)} <div className="faint">{PART_MEANINGS[name]}</div>
    </>,
  ]);
  return (
    <Card title={`Score ${score.toFixed(3)}`} aside={visitOrder ? `Visit ${number(visitOrder)}` : 'Never visited'}>
      <p className="faint lead">
        {MEANINGS.Score} {parts.length > 1 && 'It is the sum of these parts.'}
      </p>
      <Facts facts={{ ...Object.fromEntries(parts), Order: order }} />
    </Card>
  );
}
