/** What an action changed, as pieces of HTML, so that a step costs what it changed and not the whole page. */
import { elementsIn, findUpwards, parentOf, startOfText, upwardsFrom } from '../tree.js';

export interface Changes {
  /** Each changed part, whole lines only, inside the bare tags of its ancestors. */
  readonly html: string;
  readonly addedChars: number;
  readonly removedChars: number;
  /** Nothing came but other words in the same elements, as in a clock or a counter. */
  readonly isInPlace: boolean;
  /** Anything at all has changed, so a survey may be out of date. */
  readonly isChanged: boolean;
  /** What the previous action of this group brought is still there, untouched. */
  readonly keepsPrevious: boolean;
  /** Where the page tried to go. */
  readonly addresses: readonly string[];
}

const INLINE =
  /^(a|abbr|b|bdi|button|cite|code|em|font|i|img|kbd|label|mark|q|s|small|span|strong|sub|sup|td|th|time|u)$/;
const UNSEEN = 'script, style, link, meta, head, title';
const WATCHED = {
  subtree: true,
  childList: true,
  characterData: true,
  characterDataOldValue: true,
  attributeFilter: ['href', 'disabled', 'aria-disabled', 'aria-expanded'],
};
const IN_PLACE_CHARS = 100;

let records: MutationRecord[] = [];
let taken: MutationRecord[] = [];
let addresses: string[] = [];
let pressed: Element | undefined;
let isWatching = false;
const shadowRoots = new Set<ShadowRoot>();
const brought = new Map<string, { part: Element; text: string }>();
const observer = new MutationObserver((more) => {
  for (const record of more) records.push(record);
});

export function watchRoot(root: ShadowRoot): void {
  shadowRoots.add(root);
  if (isWatching) observer.observe(root, WATCHED);
}

export function watchChanges(isWanted: boolean): void {
  isWatching = isWanted;
  observer.disconnect();
  records = [];
  addresses = [];
  if (isWanted) for (const root of [document, ...shadowRoots]) observer.observe(root, WATCHED);
}

/** Makes a change of the agent's own, which is not counted as the page's. */
export function unobserved(change: () => void): void {
  records.push(...observer.takeRecords());
  change();
  observer.takeRecords();
}

export const hasChanges = (): boolean => records.length > 0;
export const noteAddress = (url: string): void => void addresses.push(url);

/** A button that changes its own words, to "Copied" or "Less", has revealed nothing. */
export function notePressed(element: Element | undefined): void {
  pressed = element;
}

const quoted = (value: string): string => value.replaceAll('&', '&amp;').replaceAll('"', '&quot;');
const openingTag = (element: Element): string =>
  `<${element.localName}${['id', 'class', 'role'].map((name) => ` ${name}="${quoted(element.getAttribute(name) ?? '')}"`).join('')}>`;

function htmlOf(part: Element): string {
  const around = [...upwardsFrom(part)].filter((element) => !element.matches('html, body'));
  const roots = [part, ...elementsIn(part)].flatMap((element) => element.shadowRoot ?? []);
  const closing = around.map(({ localName }) => `</${localName}>`).join('');
  return `<div>${around.toReversed().map(openingTag).join('')}${part.getHTML({ shadowRoots: roots })}${closing}</div>`;
}

function changedParts(all: readonly MutationRecord[]): Element[] {
  const parts = new Set<Element>();
  const ownWords = pressed && startOfText(pressed, 40).length < 40 && !pressed.querySelector('a') ? pressed : undefined;
  for (const { type, target, addedNodes, attributeName } of all) {
    if ((attributeName && attributeName !== 'href') || ownWords?.contains(target)) continue;
    for (const node of type === 'childList' ? addedNodes : [target]) {
      const start = node instanceof Element ? node : node.textContent?.trim() ? parentOf(node) : null;
      if (!start?.isConnected || start.closest(UNSEEN)) continue;
      const block = findUpwards(start, ({ localName }) => !INLINE.test(localName));
      if (block) parts.add(block);
    }
  }
  return [...parts].filter((part) => !findUpwards(parentOf(part), (each) => parts.has(each)));
}

const charsIn = (nodes: readonly Node[]): number =>
  nodes.reduce(
    (sum, node) =>
      sum +
      (node instanceof Comment || (node as Element).matches?.(UNSEEN) ? 0 : (node.textContent?.trim().length ?? 0)),
    0,
  );

/** All that has changed since the last call. */
export function takeChanges(group: string): Changes {
  taken = [...records, ...observer.takeRecords()];
  const parts = changedParts(taken);
  const added = new Set(taken.flatMap(({ addedNodes }) => [...addedNodes]));
  const removed = taken
    .flatMap(({ removedNodes }) => [...removedNodes])
    .filter((node) => !node.isConnected && !added.has(node));
  const edited = taken.filter(({ type }) => type === 'characterData');
  const previous = brought.get(group);
  const [largest] = parts.toSorted((a, b) => charsIn([b]) - charsIn([a]));
  if (largest) brought.set(group, { part: largest, text: startOfText(largest, 500) });
  const changes = {
    html: parts.map(htmlOf).join(''),
    addedChars: charsIn([...added, ...edited.map(({ target }) => target)].filter((node) => node.isConnected)),
    removedChars: charsIn(removed) + edited.reduce((sum, { oldValue }) => sum + (oldValue?.length ?? 0), 0),
    isInPlace: ![...added].some((node) => node instanceof Element) && charsIn(parts) < IN_PLACE_CHARS,
    isChanged: taken.length > 0,
    keepsPrevious: Boolean(
      previous?.part.isConnected && previous.part !== largest && startOfText(previous.part, 500) === previous.text,
    ),
    addresses,
  };
  records = [];
  addresses = [];
  return changes;
}

/** Puts back the nodes that the last taken changes moved, unless the page has since mended itself. */
export function undoChanges(): void {
  if (!hasChanges()) {
    for (const { type, target, oldValue, addedNodes, removedNodes, nextSibling } of taken.toReversed()) {
      if (type === 'characterData') target.nodeValue = oldValue;
      for (const node of addedNodes) node.parentNode?.removeChild(node);
      for (const node of removedNodes)
        target.insertBefore(node, nextSibling?.parentNode === target ? nextSibling : null);
    }
  }
  watchChanges(true);
}
