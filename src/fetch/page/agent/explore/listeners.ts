/** What the page's scripts listen for on each element, as the probe reports it. */
import { LISTENED, type ListenerKind } from '../../channel.js';
import { ask } from '../ask-probe.js';
import { findUpwards } from '../tree.js';

const listened = new WeakMap<EventTarget, string>();
let onPage: readonly ListenerKind[] = [];

function note(event: Event): void {
  const [element] = event.composedPath();
  if (element) listened.set(element, (event as CustomEvent<string>).detail);
}

/** Brings the knowledge up to date, and gives all that the page listens for. */
export function refreshListeners(): readonly ListenerKind[] {
  addEventListener(LISTENED, note, true);
  ask('announce');
  const listeners = ask('listeners');
  onPage = listeners?.onPage ?? [];
  return listeners?.anywhere ?? [];
}

export const pageListensFor = (kind: ListenerKind): boolean => onPage.includes(kind);

export const listensFor = (element: Element, kind: ListenerKind): boolean =>
  listened.get(element)?.includes(kind) ?? false;

/** Only a framework's root listens for so much. */
export const listensForAll = (element: Element): boolean =>
  (['press', 'hover', 'change', 'scroll'] as const).every((kind) => listensFor(element, kind));

/** An event on the element would reach some listener. */
export const reachesListener = (element: Element, kind: ListenerKind): boolean =>
  pageListensFor(kind) || findUpwards(element, (each) => listensFor(each, kind)) !== undefined;
