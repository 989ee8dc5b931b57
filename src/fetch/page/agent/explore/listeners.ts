/** What the page's scripts listen for on each element, as the probe reports it and as its attributes say. */
import { HANDLER_KINDS, LISTENED, type ListenerKind } from '../../channel.js';
import { ask } from '../ask-probe.js';
import { findUpwards } from '../tree.js';
import { finderOf, forgetAnswers } from './view.js';

const HANDLERS = Object.entries(HANDLER_KINDS).map(([type, kind]) => [`on${type}`, kind] as const);
const HAS_HANDLER = HANDLERS.map(([name]) => `[${name}]`).join();

const listened = new WeakMap<Element, string>();
const withHandlersIn = finderOf((element) => element.matches(HAS_HANDLER));
let onPage: readonly ListenerKind[] = [];

function note(element: Element, kinds: string): void {
  listened.set(element, `${listened.get(element) ?? ''},${kinds}`);
  forgetAnswers(element);
}

const noteAnnounced = (event: Event): void =>
  note(event.composedPath()[0] as Element, (event as CustomEvent<string>).detail);

/** Brings the knowledge up to date, and gives all that the page listens for. */
export function refreshListeners(): readonly ListenerKind[] {
  addEventListener(LISTENED, noteAnnounced, true);
  ask('announce');
  const listeners = ask('listeners');
  onPage = listeners?.onPage ?? [];
  const anywhere = new Set(listeners?.anywhere);
  // With no answer from the probe, scripts are off, and the attributes do nothing.
  for (const element of listeners && document.documentElement ? withHandlersIn(document.documentElement) : [])
    for (const [, kind] of HANDLERS.filter(([name]) => element.hasAttribute(name))) {
      anywhere.add(kind);
      if (!listensFor(element, kind)) note(element, kind);
    }
  return [...anywhere];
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
