/** Runs in an isolated world of each frame. Node calls it as `dowser`. */
import { ask } from './agent/probe-link.js';
import { holding, settle } from './agent/settle.js';

function describe(): { url: string; baseUrl: string; encoding: string; elements: number } {
  const elements = document.getElementsByTagName('*').length;
  return { url: location.href, baseUrl: document.baseURI, encoding: document.characterSet, elements };
}

/** Leaves nothing of this page for the next one in the tab. */
function leave(nextUrl: string): void {
  ask('still');
  window.name = '';
  try {
    sessionStorage.clear();
    // Going to an address that differs only in its fragment would not load anything.
    if (nextUrl.split('#')[0] === location.href.split('#')[0])
      history.replaceState(null, '', `${location.pathname}?left`);
  } catch {
    // An error page has no origin, and so has neither.
  }
}

const agent = { describe, holding, leave, settle };
export type Agent = typeof agent;

Object.assign(globalThis, { dowser: agent });
