/** What an action changed. A step costs what it changed, and not the whole page. */
import { defaultDisplay, NOTES } from '../../../../extract/notes.js';
import { ask } from '../ask-probe.js';
import { note, noteAll, noteState } from '../notes.js';
import { announceAddress } from '../routing.js';
import { findUpwards, parentOf, startOfText } from '../tree.js';
import { noteStylesOf, TOOLS, takeShown } from '../visibility.js';
import { undoTyping } from './editors.js';
import { restoreStorage } from './local-storage.js';
import { forgetCopy, hasSentViews, noteControls, type PackedView, takeView } from './view.js';

export interface Changes {
  /** Absent while the document shows nothing else than it did at first. */
  readonly view?: PackedView;
  /** Some element, text or link is new. */
  readonly hasDrawn: boolean;
  readonly addedChars: number;
  readonly removedChars: number;
  /** Nothing came but other words in the same elements, as in a clock or a counter. */
  readonly isInPlace: boolean;
  /** It only lengthened a line by the very words that the same control gave just before. */
  readonly isEcho: boolean;
  /** Anything at all has changed, so a survey may be out of date. */
  readonly isChanged: boolean;
  /** It left untouched what the previous action of its group brought. Absent if that had gone before. */
  readonly keepsPrevious?: boolean;
  /** The page's own content security policy has refused it a request for data. */
  readonly wasRefused: boolean;
  /** It tried to send a form by POST, and was kept from it. */
  readonly hasTriedToPost: boolean;
  /** Where the page tried to go. */
  readonly addresses: readonly string[];
  /** Those of them that its router would have drawn, with no load. */
  readonly routes: readonly string[];
  /** Where the page now is, if it has set a fragment that names no element, and put away the control that was pressed. */
  readonly bareRoute?: string;
  /** The notes of the hidden elements that it has put on show, and the length of their text. */
  readonly shown: { readonly numbers: readonly string[]; readonly chars: number };
  /** It tried to write to web storage. */
  readonly hasTriedToStore: boolean;
  /** It wrote in an editor. */
  readonly hasTyped: boolean;
}

const INLINE =
  /^(a|abbr|b|bdi|button|cite|code|em|font|i|img|kbd|label|mark|q|s|small|span|strong|sub|sup|td|th|time|u)$/;
const UNSEEN = 'script, style, link, meta, head, title';
const WATCHED = {
  subtree: true,
  childList: true,
  characterData: true,
  characterDataOldValue: true,
  attributeFilter: ['href', 'disabled', 'aria-disabled', 'aria-expanded', NOTES.frame],
};
const IN_PLACE_CHARS = 100;
/** So much of a panel's text tells whether it is still the same. */
const PANEL_CHARS = 500;
const DIALOGS = 'dialog, [role$=dialog]';
/** A pop-up may come in this many wrappers. */
const POPUP_DEPTH = 3;

let records: MutationRecord[] = [];
let taken: MutationRecord[] = [];
let addresses: { url: string; isRoute: boolean }[] = [];
let pressed: Element | undefined;
let isMenuPressed = false;
let pressedAt = '';
let parts: Element[] = [];
let isWatching = false;
let wasRefused = false;
let hasTriedToPost = false;

export function notePost(): void {
  hasTriedToPost = true;
}
let lastWords = '';
const shadowRoots = new Set<ShadowRoot>();
const brought = new Map<string, { part: Element; text: string }>();
const observer = new MutationObserver((more) => {
  for (const record of more) records.push(record);
});

export function watchRoot(root: ShadowRoot): void {
  if (!shadowRoots.has(root)) forgetCopy(root.host);
  shadowRoots.add(root);
  if (isWatching) observer.observe(root, WATCHED);
}

function noteRefusal({ effectiveDirective, disposition }: SecurityPolicyViolationEvent): void {
  wasRefused ||= effectiveDirective === 'connect-src' && disposition === 'enforce';
}

export function watchChanges(isWanted: boolean): void {
  addEventListener('securitypolicyviolation', noteRefusal);
  wasRefused = false;
  hasTriedToPost = false;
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
export const noteAddress = (url: string, isRoute: boolean): void => void addresses.push({ url, isRoute });

export const lastChangedParts = (): readonly Element[] => parts;

/** With no controls, the next changes are a scroll's. */
export function notePressed(controls: Element[], inMenu = false): void {
  if (pressed !== controls.at(-1)) lastWords = '';
  pressed = controls.at(-1);
  isMenuPressed = inMenu;
  pressedAt = location.href;
  noteControls(controls);
  // Other actions may have opened more within a panel, or closed it.
  for (const [group, { part }] of brought)
    if (part.isConnected) brought.set(group, { part, text: startOfText(part, PANEL_CHARS) });
    else brought.delete(group);
}

const isOnlyTool = (box: Element): boolean => box.querySelector(TOOLS)?.textContent.trim() === box.textContent.trim();

const COMBOBOX_ARROW = 'input[role=combobox] + button, input[role=combobox] + * > button';

/** A combobox with nothing to suggest opens a box that has no role. Its arrow is a button beside the field. */
function isPopupOfCombobox(box: Element): boolean {
  const isArrow = pressed?.matches(COMBOBOX_ARROW) && !pressed.textContent.trim();
  return Boolean(isArrow) && /absolute|fixed/.test(getComputedStyle(box).position) && !box.matches(DIALOGS);
}

function noteOverlays(element: Element, depth: number): void {
  if (element.matches(TOOLS) || isPopupOfCombobox(element)) note(element, NOTES.overlay, 'menu');
  else if (element.matches(DIALOGS) || getComputedStyle(element).position === 'fixed')
    note(element, NOTES.overlay, isMenuPressed || isOnlyTool(element) ? 'menu' : 'content');
  else if (depth > 1 && element.childElementCount <= POPUP_DEPTH)
    for (const child of element.children) noteOverlays(child, depth - 1);
}

/** `added` are the nodes that the action brought. */
function viewAfter(added: ReadonlySet<Node>): PackedView | undefined {
  for (const node of pressed ? added : [])
    if (node instanceof Element && node.isConnected && !node.contains(pressed as Element))
      noteOverlays(node, POPUP_DEPTH);
  const blocks = parts.map((part) => findUpwards(part, ({ localName }) => defaultDisplay(localName) === 'block'));
  for (const block of new Set(blocks)) if (block) noteAll(block);
  for (const part of parts) if (!part.closest('pre')) noteStylesOf(part);
  const hasNewValues = noteState(document);
  return parts.length || hasNewValues || (hasSentViews() && taken.length) ? takeView() : undefined;
}

function changedParts(all: readonly MutationRecord[]): Element[] {
  const blocks = new Set<Element>();
  // A button that changes its own words, to "Copied" or "Less", has revealed nothing.
  const ownWords = pressed && startOfText(pressed, 40).length < 40 && !pressed.querySelector('a') ? pressed : undefined;
  for (const { type, target, addedNodes, attributeName } of all) {
    if ((attributeName && attributeName !== 'href' && attributeName !== NOTES.frame) || ownWords?.contains(target))
      continue;
    for (const node of type === 'childList' ? addedNodes : [target]) {
      const start = node instanceof Element ? node : node.textContent?.trim() ? parentOf(node) : null;
      if (!start?.isConnected || start.closest(UNSEEN)) continue;
      const block = findUpwards(start, ({ localName }) => !INLINE.test(localName));
      if (block) blocks.add(block);
    }
  }
  return [...blocks].filter((part) => !findUpwards(parentOf(part), (each) => blocks.has(each)));
}

const charsIn = (nodes: readonly Node[]): number =>
  nodes.reduce(
    (sum, node) =>
      sum +
      (node instanceof Comment || (node as Element).matches?.(UNSEEN) ? 0 : (node.textContent?.trim().length ?? 0)),
    0,
  );

/** A tab or a fold may note itself in the fragment too, but stays on show. */
function bareRoute(): string | undefined {
  const isGone = pressed !== undefined && !pressed.checkVisibility();
  return isGone && location.href !== pressedAt && !document.querySelector(':target') ? location.href : undefined;
}

/** Takes the address back to what it was before the last press, and tells the router. */
export function returnToAddress(): void {
  const from = location.href;
  if (from !== pressedAt) history.replaceState(history.state, '', pressedAt);
  announceAddress(from);
}

/** All that has changed since the last call. */
export function takeChanges(group: string): Changes {
  taken = [...records, ...observer.takeRecords()];
  parts = changedParts(taken);
  const hasTyped = undoTyping(parts);
  restoreStorage();
  const added = new Set(taken.flatMap(({ addedNodes }) => [...addedNodes]));
  const removed = taken
    .flatMap(({ removedNodes }) => [...removedNodes])
    .filter((node) => !node.isConnected && !added.has(node));
  const edited = taken.filter(({ type }) => type === 'characterData');
  const hasNewElements =
    [...added].some((node) => node instanceof Element) ||
    taken.some(({ attributeName }) => attributeName === NOTES.frame);
  const words = hasNewElements || removed.length ? '' : [...added].map(({ textContent }) => textContent).join('');
  const isEcho = words.trim() !== '' && words === lastWords;
  lastWords = words;
  const previous = brought.get(group);
  const [largest] = parts.map((part) => [part, charsIn([part])] as const).sort((a, b) => b[1] - a[1])[0] ?? [];
  if (largest) brought.set(group, { part: largest, text: startOfText(largest, PANEL_CHARS) });
  const changes = {
    view: viewAfter(added),
    shown: takeShown(),
    hasDrawn: parts.length > 0,
    addedChars: charsIn([...added, ...edited.map(({ target }) => target)].filter((node) => node.isConnected)),
    removedChars: charsIn(removed) + edited.reduce((sum, { oldValue }) => sum + (oldValue?.length ?? 0), 0),
    isInPlace: !hasNewElements && charsIn(parts) < IN_PLACE_CHARS,
    isEcho,
    isChanged: taken.length > 0,
    keepsPrevious:
      previous?.part.isConnected &&
      previous.part !== largest &&
      startOfText(previous.part, PANEL_CHARS) === previous.text,
    addresses: addresses.map(({ url }) => url),
    routes: addresses.flatMap(({ url, isRoute }) => (isRoute ? url : [])),
    bareRoute: bareRoute(),
    hasTyped,
    hasTriedToStore: ask('takeTriedToStore') === true,
    wasRefused,
    hasTriedToPost,
  };
  wasRefused = false;
  hasTriedToPost = false;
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
