/** One page that was loaded in full, and whether plain HTTP would have done as well. Pure. */
import type { Link } from '../../../model.js';
import { type Comparison, quoted } from './comparison.js';
import type { DataAddresses } from './data-addresses.js';
import type { Repeats } from './repeats.js';
import type { TemplateMenu } from './template-menu.js';

export interface Sample extends Comparison {
  readonly url: string;
  /** Those that the rendered page had before it was explored. */
  readonly links: readonly Link[];
  /** Its requests for data, but for those that its HTML names. */
  readonly requests: readonly string[];
  readonly isPartial: boolean;
  /** Plain HTTP would have been trusted with it. */
  readonly wasServable: boolean;
}

export interface Knowledge {
  readonly menu: TemplateMenu;
  readonly dataAddresses: DataAddresses;
  readonly repeats: Repeats;
}

/** An `unsure` page speaks neither for plain HTTP nor against it. */
export type Assessment = { readonly kind: 'match' } | { readonly kind: 'differs' | 'unsure'; readonly why: string };

const differs = (why: string): Assessment => ({ kind: 'differs', why });
const unsure = (why: string): Assessment => ({ kind: 'unsure', why });

/** Scripts may draw the site's menus, but nothing that is this page's own. */
function assessDrawing(sample: Sample, { menu, repeats }: Knowledge): Assessment | undefined {
  const { difference, drawn, wasServable } = sample;
  if (difference) return differs(difference);
  const { own, missing } = menu.deviationsOf(sample);
  if (own[0]) return differs(`scripts add a link to ${own[0].url}`);
  const line = [...drawn.menuLines, ...drawn.asideLines].find((each) => !repeats.has(each));
  if (line) return differs(`scripts add text: ${quoted(line)}`);
  // This page loses nothing. But if menus vary, the next page's may lead to pages that no other does.
  if (missing[0]) return (wasServable ? unsure : differs)(`scripts add a link to ${missing[0].url} on some pages`);
  return undefined;
}

/** A menu that exploring opens on every page is no reason to render: its links were followed from the first. */
function assessExploring({ revealed, wasServable }: Sample, { menu, repeats }: Knowledge): Assessment | undefined {
  const isOwn = (line: string): boolean => !repeats.has(line);
  const ownContent = revealed.contentLines.find(isOwn);
  if (ownContent) return differs(`exploring reveals text: ${quoted(ownContent)}`);
  const [link] = menu.unknownOf(revealed.links);
  // On a site's first pages it may yet prove to be a menu's.
  if (link) return (wasServable ? differs : unsure)(`exploring reveals a link to ${link.url}`);
  const line = revealed.contentLines[0] ?? revealed.lines.find(isOwn);
  return line === undefined ? undefined : unsure(`exploring reveals text: ${quoted(line)}`);
}

/** Data that is asked for by page may have been empty for this one alone, unless plain HTTP can ask for it too. */
function ownRequest({ url, links, requests }: Sample, { dataAddresses, repeats }: Knowledge): string | undefined {
  const others = requests.filter((request) => !repeats.has(request));
  if (!others.length) return undefined;
  // A page may also fetch ahead the data of the pages that it links to.
  const expected = new Set([url, ...links.map((link) => link.url)].flatMap((page) => dataAddresses.of(page)));
  return others.find((request) => !expected.has(request));
}

export function assess(sample: Sample, knowledge: Knowledge): Assessment {
  const found = assessDrawing(sample, knowledge) ?? assessExploring(sample, knowledge);
  if (found) return found;
  // Other pages have had this text too, but only a menu's text may be left out.
  const [aside] = sample.drawn.asideLines;
  if (aside) return unsure(`scripts add text: ${quoted(aside)}`);
  const request = ownRequest(sample, knowledge);
  if (request) return unsure(`scripts fetch data for each page, such as ${request.slice(0, 200)}`);
  return sample.isPartial ? unsure('it did not load completely') : { kind: 'match' };
}
