/** The labels that `content/` gives to a page's nodes, and by which its text is read. */
import type { AnyNode } from 'domhandler';

/**
 * `navigation` is the site's frame: menus, headers and footers. `control` is a tool, such as a copy button. `aside`
 * stands beside the content, as teasers and an article's comments do. `hidden` is markup that no reader would see.
 */
export type Region = 'content' | 'navigation' | 'control' | 'aside' | 'hidden';

/** A node with no label of its own has that of the nearest labelled node around it, or else is content. */
export type Regions = ReadonlyMap<AnyNode, Region>;

export function regionOf(node: AnyNode, regions: Regions): Region {
  for (let at: AnyNode | null = node; at; at = at.parent) {
    const region = regions.get(at);
    if (region) return region;
  }
  return 'content';
}
