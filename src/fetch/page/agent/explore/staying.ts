/** Keeps a page where it is while it is explored: wherever it tries to go is noted, and the going is cancelled. */
import { ask } from '../probe-link.js';
import { noteAddress, watchChanges } from './changes.js';

interface Leaving extends Event {
  readonly destination: { readonly url: string };
  readonly downloadRequest: string | null;
  readonly formData: FormData | null;
  readonly navigationType: string;
  readonly sourceElement?: Element | null;
}

const { navigation } = globalThis as unknown as { navigation: EventTarget };
/** Without an anchor such as `#section`, which a page may set freely. A hash route stays. */
const pageAt = (url: string): string => url.replace(/#(?![/!]).*/s, '');

function stay(event: Event): void {
  const { destination, downloadRequest, formData, navigationType, sourceElement } = event as Leaving;
  const isSamePage = pageAt(destination.url) === pageAt(location.href);
  if (isSamePage && navigationType !== 'reload' && (destination as { sameDocument?: boolean }).sameDocument) return;
  event.preventDefault();
  const isForm = formData || sourceElement?.matches('form, form button, form input');
  if (!isSamePage && !isForm && downloadRequest === null) noteAddress(destination.url);
}

function holdBack(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

export function beginExploring(): void {
  ask('seal', true);
  ask('markBackground');
  navigation.addEventListener('navigate', stay);
  addEventListener('submit', holdBack, true);
  watchChanges(true);
}

/** Lets the agent change the address. The page stays sealed. */
export function letGo(): void {
  navigation.removeEventListener('navigate', stay);
}

/** For a page that was only scrolled, and so can go on as if nothing had happened. */
export function endExploring(): void {
  letGo();
  removeEventListener('submit', holdBack, true);
  watchChanges(false);
  ask('seal', false);
  ask('heedBackground', true);
  scrollTo({ top: 0, behavior: 'instant' });
}
