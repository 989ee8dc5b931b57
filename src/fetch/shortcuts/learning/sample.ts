/** One page that was loaded in full, and whether plain HTTP would have done as well. Pure. */
import type { Extraction } from '../../../config/extraction.js';
import { type Parsed, parseSource, type Reading, readDocument, type Source } from '../../../content/page.js';
import type { Content } from '../../../model.js';
import type { MenuTree } from '../../explore/menu-tree.js';
import type { Additions } from './additions.js';
import { differenceBetween, newLines, newLinks, quoted, withoutSpaces } from './comparison.js';
import type { DataAddresses } from './data-addresses.js';
import { contactsIn, type Displays } from './displays.js';
import { wordsOf } from './observation.js';
import { bodyOf, predict } from './prediction.js';
import type { SharedThings } from './shared-things.js';

export interface Sample {
  readonly source: Source;
  readonly first: Content;
  readonly explored: Content;
  /** Its requests for data, but for those that its HTML names. */
  readonly requests: readonly string[];
  /** See `Observed`. They are the site's once another page has had them. */
  readonly captions: readonly string[];
  readonly isPartial: boolean;
  /** Plain HTTP would have been trusted with it. */
  readonly wasServable: boolean;
}

export interface Knowledge {
  readonly additions: Additions;
  readonly displays: Displays;
  readonly dataAddresses: DataAddresses;
  readonly shared: SharedThings;
  /** Absent unless the page's template has it. */
  readonly menuTree?: MenuTree;
  readonly extraction: Extraction;
}

/** An `unsure` page speaks neither for plain HTTP nor against it. */
export type Assessment = { readonly kind: 'match' } | { readonly kind: 'differs' | 'unsure'; readonly why: string };

/** What may prove to be the site's rather than this page's. */
export function thingsOf({ source, first, explored, requests, captions }: Sample): string[] {
  const menus = explored.text.split('\n').filter((line) => !explored.mainText.includes(line));
  const revealed = newLines(explored.mainText, withoutSpaces(first.mainText));
  const links = newLinks(explored, { ...first, links: [] }, source.url);
  return [...requests, ...captions, ...menus.slice(0, 2000), ...revealed.slice(0, 2000), ...links.slice(0, 2000)];
}

/** A menu that exploring opens on every page is no reason to render: its links were followed from the first. */
function assessExploring(
  { source, first, explored, wasServable }: Sample,
  shared: SharedThings,
): Assessment | undefined {
  if (explored === first) return undefined;
  const isOwn = (thing: string): boolean => !shared.has(thing);
  const inMain = newLines(explored.mainText, withoutSpaces(first.mainText));
  const ownInMain = inMain.find(isOwn);
  if (ownInMain) return { kind: 'differs', why: `exploring reveals text: ${quoted(ownInMain)}` };
  const link = newLinks(explored, first, source.url).find(isOwn);
  // On a site's first pages it may yet prove to be a menu's.
  if (link) return { kind: wasServable ? 'differs' : 'unsure', why: `exploring reveals a link to ${link}` };
  const line = inMain[0] ?? newLines(explored.text, withoutSpaces(first.text)).find(isOwn);
  return line === undefined ? undefined : { kind: 'unsure', why: `exploring reveals text: ${quoted(line)}` };
}

/** Data that is asked for by page may have been empty for this one alone, unless plain HTTP can ask for it too. */
function ownRequest({ source, first, requests }: Sample, { dataAddresses, shared }: Knowledge): string | undefined {
  const others = requests.filter((request) => !shared.has(request));
  if (!others.length) return undefined;
  // A page may also fetch ahead the data of the pages that it links to.
  const pages = [source.url, ...first.links.map(({ url }) => url)];
  const expected = new Set(pages.flatMap((url) => dataAddresses.of(url)));
  return others.find((request) => !expected.has(request));
}

/** `raw` is the server's page, if it has been read already. Its tree is changed. */
export function assess(
  asLoaded: Sample,
  knowledge: Knowledge,
  raw: Parsed & Partial<Reading> = parseSource(asLoaded.source),
): Assessment {
  const { menuTree } = knowledge;
  const sample = menuTree
    ? { ...asLoaded, first: menuTree.evenOut(asLoaded.first), explored: menuTree.evenOut(asLoaded.explored) }
    : asLoaded;
  const { source, first } = sample;
  const words = [wordsOf(raw), ...sample.captions.filter((caption) => knowledge.shared.has(caption))].join(' ');
  const predicted = predict(raw.elements, contactsIn(bodyOf(raw)), knowledge);
  if (!predicted) return { kind: 'unsure', why: 'what scripts add to it is not known yet' };
  const content =
    (predicted.isChanged ? undefined : raw.content) ?? readDocument(raw.document, source, knowledge.extraction).content;
  const why = differenceBetween({ url: source.url, content: menuTree?.addTo(content) ?? content, words }, first);
  if (why) return { kind: 'differs', why };
  const exploring = assessExploring(sample, knowledge.shared);
  if (exploring) return exploring;
  const request = ownRequest(sample, knowledge);
  if (request) return { kind: 'unsure', why: `scripts fetch data for each page, such as ${request.slice(0, 200)}` };
  return sample.isPartial ? { kind: 'unsure', why: 'it did not load completely' } : { kind: 'match' };
}
