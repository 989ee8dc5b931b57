/** Labels the menus that no markup names as such, which only a comparison of a site's pages has shown. Pure. */
import { type AnyNode, type Element, isTag } from 'domhandler';
import { textContent } from 'domutils';
import { type Region, regionOf } from '../extract/regions.js';

const LINE_HOLDERS = /^(body|div|p|li|ul|ol|dl|dt|dd|tr|table|section|form|h\d)$/;

const unspaced = (text: string): string => text.replace(/\s+/g, '');

/** A menu stands once in a page, so only the first block of links that spells each of its lines is labelled. */
export function labelSiteMenus(
  elements: readonly Element[],
  menus: Iterable<string>,
  regions: Map<AnyNode, Region>,
): void {
  const left = new Set([...menus].map(unspaced));
  const seen = new Set<AnyNode>();
  for (const link of left.size ? elements.filter(({ name }) => name === 'a') : []) {
    let block = link.parent;
    while (block && isTag(block) && !LINE_HOLDERS.test(block.name)) block = block.parent;
    if (!block || seen.has(block) || regionOf(link, regions) !== 'content') continue;
    seen.add(block);
    const line = block.children.filter((node) => !isTag(node) || !LINE_HOLDERS.test(node.name));
    if (left.delete(unspaced(textContent(line)))) for (const node of line) regions.set(node, 'navigation');
  }
}
