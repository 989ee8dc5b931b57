/** Moves an app from page to page as the Back button would, which every router must follow. */
import { ask } from './ask-probe.js';
import { forgetSize } from './settle.js';

export const hasRouter = (): boolean => ask('listeners')?.onPage.includes('route') ?? false;

/** Tells the router to show the page that the address names. */
export function announceAddress(oldURL = location.href): void {
  dispatchEvent(new PopStateEvent('popstate', { state: history.state }));
  if (location.hash || oldURL.includes('#'))
    dispatchEvent(new HashChangeEvent('hashchange', { oldURL, newURL: location.href }));
}

export function goTo(url: string): void {
  const from = location.href;
  forgetSize();
  ask('restart');
  history.replaceState(null, '', url);
  announceAddress(from);
}
