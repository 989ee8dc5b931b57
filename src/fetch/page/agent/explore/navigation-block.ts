/** Keeps a page where it is while it is explored: wherever it tries to go is noted, and the going is cancelled. */
import { ask } from '../ask-probe.js';
import { noteAddress, notePost, watchChanges } from './changes.js';
import { watchStorage } from './local-storage.js';
import { watchViews } from './view.js';

interface Leaving extends Event {
  readonly destination: { readonly url: string; readonly sameDocument: boolean };
  readonly downloadRequest: string | null;
  readonly formData: FormData | null;
  readonly navigationType: string;
  readonly sourceElement?: Element | null;
}

const { navigation } = globalThis as unknown as { navigation: EventTarget };
/** Without an anchor such as `#section`, which a page may set freely. A hash route stays. */
const pageAt = (url: string): string => url.replace(/#(?![/!]).*/s, '');

function cancelNavigation(event: Event): void {
  const { destination, downloadRequest, formData, navigationType, sourceElement } = event as Leaving;
  const isSamePage = pageAt(destination.url) === pageAt(location.href);
  if (isSamePage && navigationType !== 'reload' && destination.sameDocument) return;
  event.preventDefault();
  if (formData) notePost();
  const isForm = formData || sourceElement?.matches('form, form button, form input');
  if (!isSamePage && !isForm && downloadRequest === null) noteAddress(destination.url, destination.sameDocument);
}

function cancelEvent(event: Event): void {
  if ((event.target as Element).matches('[method=post i]')) notePost();
  event.preventDefault();
  event.stopImmediatePropagation();
}

export function beginExploring(): void {
  ask('blockWrites', true);
  ask('markBackground');
  ask('hurryIdleCallbacks', true);
  navigation.addEventListener('navigate', cancelNavigation);
  addEventListener('submit', cancelEvent, true);
  watchChanges(true);
  watchViews(true);
  watchStorage(true);
}

/** Lets the agent change the address. Writes stay blocked. */
export function allowNavigation(): void {
  navigation.removeEventListener('navigate', cancelNavigation);
}

/** For a page that was only scrolled, and so can go on as if nothing had happened. */
export function endExploring(): void {
  allowNavigation();
  removeEventListener('submit', cancelEvent, true);
  watchChanges(false);
  watchViews(false);
  watchStorage(false);
  ask('blockWrites', false);
  ask('hurryIdleCallbacks', false);
  ask('waitForBackground', true);
  scrollTo({ top: 0, behavior: 'instant' });
}
