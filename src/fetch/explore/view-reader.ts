/** Unpacks the views that a document sends. Each refers to the elements of those before it. Pure. */
import type { Cause } from '../../extract/views/merge.js';
import { type ViewNode, viewElement, viewText } from '../../extract/views/view.js';
import { LIMITS, TooLargeError } from '../../limits.js';
import type { PackedElement, PackedView } from '../page/agent/explore/view.js';

export interface View {
  readonly first: ViewNode;
  readonly root: ViewNode;
  readonly doctype: string;
  readonly cause: Cause;
}

export class ViewReader {
  readonly #elements: ViewNode[] = [];
  #chars = 0;

  read({ elements, doctype, first, root, paths }: PackedView): View {
    const byId = (id: number): ViewNode => this.#elements[id] as ViewNode;
    this.#chars += elements.length;
    if (this.#chars > LIMITS.renderedChars)
      throw new TooLargeError(`its views have more than ${LIMITS.renderedChars} characters`);
    for (const [name, attribs, packed] of JSON.parse(elements) as PackedElement[]) {
      const children = packed.map((child) => (typeof child === 'string' ? viewText(child) : byId(child)));
      this.#elements.push(viewElement(name, attribs, children));
    }
    const cause = { controls: paths.flatMap((path) => path.slice(0, 1)).map(byId), ancestors: paths.flat().map(byId) };
    return { first: byId(first), root: byId(root), doctype, cause };
  }
}
