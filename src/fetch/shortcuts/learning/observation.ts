/** Sorts what scripts did to one page by the element that they did it to. Pure. */
import type { AnyNode, Element } from 'domhandler';
import { standsInMenu } from '../../../content/landmarks.js';
import type { Reading } from '../../../content/page.js';
import { shownValue } from '../../../extract/form-values.js';
import { targetOf } from '../../../urls/places.js';
import type { MenuTree } from '../../explore/menu-tree.js';
import type { Observation } from './additions.js';
import { withoutSpaces } from './comparison.js';
import { type Edit, editsBetween, substanceOf } from './edits.js';
import { type Fragment, fragmentOf, hrefsIn, pagesLinkedBy } from './fragments.js';
import { bodyOf } from './prediction.js';

export const wordsOf = (raw: Pick<Reading, 'elements'>): string => substanceOf(bodyOf(raw)).replaceAll('\0', '');

/** Of a table of contents, such as "On this page". */
const CAPTION_CHARS = 30;

export interface Observed {
  readonly observation: Observation;
  /** Those of the tables of contents that scripts drew, without spaces. */
  readonly captions: readonly string[];
}

export function observe(url: string, raw: Reading, rendered: Reading): Observed {
  const declared = raw.elements.find(({ name }) => name === 'base')?.attribs.href;
  const base = URL.parse(declared ?? '', url)?.href ?? url;
  const isMainSame = withoutSpaces(raw.content.mainText) === withoutSpaces(rendered.content.mainText);
  const words = wordsOf(raw) + withoutSpaces(raw.content.title);

  const newWordsIn = (node: AnyNode): string => {
    const text = substanceOf(node).replaceAll('\0', '');
    return words.includes(text) ? '' : 'children' in node ? node.children.map(newWordsIn).join('') : text;
  };
  const staysOnPage = (href: string): boolean =>
    /^(#|javascript:|$)(?![/!])/.test(href) || targetOf(URL.parse(href, base)?.href ?? '') === targetOf(url);
  /** Undefined unless it only repeats the page's own words outside its main text, as a table of its headings does. */
  const captionOf = ({ anchor, nodes }: Edit): string | undefined => {
    const hrefs = hrefsIn(nodes);
    if (!(isMainSame || standsInMenu(anchor)) || shownValue(anchor) !== undefined || !hrefs.every(staysOnPage))
      return undefined;
    const caption = nodes.map(newWordsIn).join('');
    const hasEntries = hrefs.some((href) => /#./.test(href)) && nodes.map(substanceOf).join('') !== caption;
    return !caption || (hasEntries && caption.length <= CAPTION_CHARS) ? caption : undefined;
  };

  const observation = new Map<Element, Fragment[] | undefined>();
  const captions: string[] = [];
  for (const edit of editsBetween(bodyOf(raw), bodyOf(rendered))) {
    const others = observation.get(edit.anchor);
    const caption = captionOf(edit);
    if (caption) captions.push(caption);
    observation.set(edit.anchor, caption === undefined ? [...(others ?? []), fragmentOf(edit, base)] : others);
  }
  return { observation, captions };
}

/** The elements of a page at which scripts drew a part of the tree, and no other link. */
export function anchorsOfTree(tree: MenuTree, observation: Observation, pageUrl: string): Element[] {
  return [...observation].flatMap(([anchor, fragments = []]) => {
    const targets = pagesLinkedBy(fragments);
    const isPart = targets.length > 0 && targets.every((url) => tree.has(url) || url === targetOf(pageUrl));
    return isPart && standsInMenu(anchor) ? anchor : [];
  });
}
