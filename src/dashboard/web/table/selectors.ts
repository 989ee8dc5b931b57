/** A selector for the element that the user has clicked in a snapshot. */
import { isStableName } from '../../../content/lists/class-names.js';

/** A row may go on over so many of its siblings, as a term does over its definitions. */
const MAX_SPAN = 3;

/** The ways to name an element in one step, the most lasting first. The last is its place among its siblings. */
function stepsTo(element: Element, mayUseId: boolean): string[] {
  const tag = CSS.escape(element.localName);
  const property = element.getAttribute('itemprop') ?? '';
  const place =
    [...(element.parentElement?.children ?? [element])]
      .filter((each) => each.localName === element.localName)
      .indexOf(element) + 1;
  return [
    ...(isStableName(property) ? [`[itemprop=${property}]`] : []),
    ...(mayUseId && isStableName(element.id) ? [`#${element.id}`] : []),
    ...[...element.classList].filter(isStableName).map((name) => `.${name}`),
    tag,
    `${tag}:nth-of-type(${place})`,
  ];
}

/** The shortest that finds just this element within `root`, or else the path down to it. */
function selectorWithin(root: Element, element: Element, mayUseId: boolean): string {
  let path = '';
  for (let at: Element | null = element; at && at !== root; at = at.parentElement) {
    const steps = stepsTo(at, mayUseId);
    const tails = path
      ? [
          ...stepsTo(element, mayUseId)
            .slice(0, -1)
            .map((step) => ` ${step}`),
          path,
        ]
      : [''];
    const found = steps
      .flatMap((step) => tails.map((tail) => step + tail))
      .find((each) => {
        const matches = root.querySelectorAll(`:scope ${each}`);
        return matches.length === 1 && matches[0] === element;
      });
    if (found) return found;
    path = ` > ${steps.at(-1)}${path}`;
  }
  return path.trim();
}

export const selectorInPage = (element: Element): string =>
  selectorWithin(element.ownerDocument.body, element, true).replace(/^>/, 'body >') || 'body';

/** Relative to the row that holds the element. Undefined if none does. */
export function selectorInRow(element: Element, item: string): string | undefined {
  const row = element.closest(item);
  if (row) return selectorWithin(row, element, false) || ':scope';
  for (let part: Element | null = element; part; part = part.parentElement) {
    let before = part.previousElementSibling;
    for (let between = 0; before && between < MAX_SPAN; between++, before = before.previousElementSibling)
      if (before.matches(item))
        return `${'+ * '.repeat(between)}+ ${part.localName} ${selectorWithin(part, element, false)}`.trim();
  }
  return undefined;
}

/** What to call a column until the user renames it. */
export function nameFor(element: Element): string {
  if (element.localName === 'img') return 'image';
  const names = [element.getAttribute('itemprop'), ...element.classList, element.id];
  return names.find((name) => name && /^[a-z]{3,}$/.test(name)) ?? (/^h\d$/.test(element.localName) ? 'title' : 'text');
}
