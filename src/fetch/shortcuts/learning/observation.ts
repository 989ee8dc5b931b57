/** Sorts what scripts did to one page by the element that they did it to. Pure. */
import type { Element } from 'domhandler';
import type { Reading } from '../../../extract/content.js';
import { shownValue } from '../../../extract/form-values.js';
import type { Observation } from './additions.js';
import { targetOf, withoutSpaces } from './comparison.js';
import { type Edit, editsBetween, substanceOf } from './edits.js';
import { type Fragment, fragmentOf, hrefsIn } from './fragments.js';
import { bodyOf } from './prediction.js';

export const wordsOf = (raw: Pick<Reading, 'elements'>): string => substanceOf(bodyOf(raw)).replaceAll('\0', '');

export function observe(url: string, raw: Reading, rendered: Reading): Observation {
  const declared = raw.elements.find(({ name }) => name === 'base')?.attribs.href;
  const base = URL.parse(declared ?? '', url)?.href ?? url;
  const isMainSame = withoutSpaces(raw.content.mainText) === withoutSpaces(rendered.content.mainText);
  const words = wordsOf(raw) + withoutSpaces(raw.content.title);

  const isRepeat = (node: Edit['nodes'][number]): boolean =>
    words.includes(substanceOf(node).replaceAll('\0', '')) || ('children' in node && node.children.every(isRepeat));
  /** It only repeats the page's own words outside its main text, as a table of its headings does. */
  const tellsNothing = ({ anchor, nodes }: Edit): boolean =>
    isMainSame &&
    shownValue(anchor) === undefined &&
    nodes.every(isRepeat) &&
    hrefsIn(nodes).every(
      (href) =>
        /^(#|javascript:|$)(?![/!])/.test(href) || targetOf(URL.parse(href, base)?.href ?? '') === targetOf(url),
    );

  const observation = new Map<Element, Fragment[] | undefined>();
  for (const edit of editsBetween(bodyOf(raw), bodyOf(rendered))) {
    const others = observation.get(edit.anchor);
    observation.set(edit.anchor, tellsNothing(edit) ? others : [...(others ?? []), fragmentOf(edit, base)]);
  }
  return observation;
}
