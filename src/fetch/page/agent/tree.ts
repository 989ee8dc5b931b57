/** The page as one tree, shadow roots included. */

export const parentOf = (node: Node): Element | null =>
  node.parentElement ?? (node.parentNode instanceof ShadowRoot ? node.parentNode.host : null);

export function* upwardsFrom(start: Element | null): Generator<Element> {
  for (let element = start; element; element = parentOf(element)) yield element;
}

export function findUpwards(start: Element | null, test: (element: Element) => boolean): Element | undefined {
  for (let element = start; element; element = parentOf(element)) if (test(element)) return element;
  return undefined;
}

/** In the order of the page. */
export function elementsIn(root: ParentNode, found: Element[] = []): Element[] {
  if (root instanceof Element && root.shadowRoot) elementsIn(root.shadowRoot, found);
  for (const element of root.querySelectorAll('*')) {
    found.push(element);
    if (element.shadowRoot) elementsIn(element.shadowRoot, found);
  }
  return found;
}

/** The start of an element's text, at a cost that does not grow with the element. */
export function startOfText(element: Element, chars: number): string {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  let text = '';
  for (let node = walker.nextNode(); node && text.length < chars; node = walker.nextNode()) {
    const part = (node as Text).data.slice(0, 10 * chars).trim();
    if (part && !node.parentElement?.matches('script, style')) text += `${part.replace(/\s+/g, ' ')} `;
  }
  return text.slice(0, chars).trim();
}
