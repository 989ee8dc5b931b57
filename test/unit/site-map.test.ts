import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type MapNode, siteMapOf } from '../../dist/dashboard/site-map.js';
import { numbered } from '../rig/site.js';

const leavesOf = (node: MapNode): MapNode[] => node.children?.flatMap(leavesOf) ?? [node];
const mapOf = (pages: [string, number | null][]) => siteMapOf('', pages, () => undefined);

test('every page is on the map exactly once', () => {
  const step = fc.constantFrom('a/', 'b/', 'c', '/', '?q=x/y', '#/route');
  const url = fc.tuple(fc.constantFrom('http://one/', 'https://two/'), fc.array(step, { maxLength: 8 }));
  const urls = fc.uniqueArray(
    url.map(([site, steps]) => site + steps.join('')),
    { minLength: 1, maxLength: 400, size: 'max' },
  );
  const counted = (all: string[]) =>
    leavesOf(mapOf(all.map((each) => [each, null]))).reduce((sum, { pages }) => sum + pages, 0);
  fc.assert(
    fc.property(urls, (all) => counted(all) === all.length),
    { seed: 1, numRuns: 50 },
  );
});

test('a folder too large to show keeps its most relevant pages', () => {
  const leaves = leavesOf(mapOf(numbered('http://site/p', 1000).map((url, index) => [url, index / 1000])));
  expect(leaves[0]).toMatchObject({ kind: 'page', url: 'http://site/p999' });
  expect(leaves.at(-1)).toMatchObject({ kind: 'rest', pages: 1001 - leaves.length });
  expect(leaves.length).toBeLessThan(300);
});
