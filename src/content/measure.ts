/** How much text a part of a page has. In bytes, since Chinese says more in a character. Pure. */
import { type AnyNode, isTag, isText } from 'domhandler';
import { UNSEEN } from '../extract/notes.js';

export interface Size {
  /** The text outside links and other controls. */
  readonly prose: number;
  readonly links: number;
}

/** Text of this size says something by itself. Less may be a label or a notice. */
export const PARAGRAPH_BYTES = 200;

const NOTHING: Size = { prose: 0, links: 0 };
const CONTROL = /^(a|button|label|select|summary)$/;

/** Gives a function that measures a node, and remembers its answers. */
export function measurer(isLeftOut: (node: AnyNode) => boolean = () => false): (node: AnyNode) => Size {
  const sizes = new Map<AnyNode, Size>();
  return function sizeOf(node): Size {
    if (isLeftOut(node)) return NOTHING;
    if (isText(node)) return { prose: Buffer.byteLength(node.data.trim()), links: 0 };
    if (!isTag(node) || UNSEEN.has(node.name)) return NOTHING;
    const known = sizes.get(node);
    if (known) return known;
    let [prose, links] = [0, 0];
    for (const size of node.children.map(sizeOf)) {
      prose += size.prose;
      links += size.links;
    }
    const isControl = CONTROL.test(node.name) || 'onclick' in node.attribs;
    const size = isControl ? { prose: 0, links: prose + links } : { prose, links };
    sizes.set(node, size);
    return size;
  };
}
