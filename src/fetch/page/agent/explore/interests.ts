/** What the page's scripts await of each element, as the probe reports it. */
import { AWAITED, type Interest } from '../../channel.js';
import { ask } from '../probe-link.js';
import { findUpwards } from '../tree.js';

const awaited = new WeakMap<EventTarget, string>();
let onPage: readonly Interest[] = [];

function note(event: Event): void {
  const [element] = event.composedPath();
  if (element) awaited.set(element, (event as CustomEvent<string>).detail);
}

/** Brings the knowledge up to date, and gives all that the page listens for. */
export function refreshInterests(): readonly Interest[] {
  addEventListener(AWAITED, note, true);
  ask('announce');
  const interests = ask('interests');
  onPage = interests?.onPage ?? [];
  return interests?.anywhere ?? [];
}

export const pageAwaits = (interest: Interest): boolean => onPage.includes(interest);

export const awaits = (element: Element, interest: Interest): boolean =>
  awaited.get(element)?.includes(interest) ?? false;

/** Only a framework's root listens for so much. */
export const awaitsAll = (element: Element): boolean =>
  (['press', 'hover', 'change', 'scroll'] as const).every((interest) => awaits(element, interest));

/** An event on the element would reach some listener. */
export const isHeard = (element: Element, interest: Interest): boolean =>
  pageAwaits(interest) || findUpwards(element, (each) => awaits(each, interest)) !== undefined;
