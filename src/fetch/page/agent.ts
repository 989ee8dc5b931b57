/** Runs in an isolated world of each frame. Node calls it as `dowser`. */

import { ask } from './agent/ask-probe.js';
import { bannerLinks, hasBanner, isBannerOffLimits, refuseBanner, removeBanner } from './agent/banner.js';
import { describe } from './agent/describe.js';
import { click } from './agent/explore/actions.js';
import { returnToAddress, takeChanges, undoChanges } from './agent/explore/changes.js';
import { allowNavigation, beginExploring, endExploring } from './agent/explore/navigation-block.js';
import { scroll } from './agent/explore/scrolling.js';
import { type ClickSelectors, type Survey, survey } from './agent/explore/survey.js';
import { adoptRoot } from './agent/explore/view.js';
import { goTo, hasRouter } from './agent/routing.js';
import { pendingWork, settle, skipIdleTime } from './agent/settle.js';
import { refuseSpeculation } from './agent/speculation.js';

export interface Appraisal {
  readonly hasBanner: boolean;
  readonly hasRouter: boolean;
  readonly survey?: Survey;
}

/** All that is asked of every page once it is ready, in one round trip. */
function appraise(selectors: ClickSelectors | null): Appraisal {
  return { hasBanner: hasBanner(), hasRouter: hasRouter(), survey: selectors ? survey(selectors) : undefined };
}

/** Leaves nothing of this page for the next one in the tab. */
function leave(nextUrl: string): void {
  ask('stopTimers');
  addEventListener('visibilitychange', (event) => event.stopImmediatePropagation(), true);
  window.name = '';
  allowNavigation();
  try {
    sessionStorage.clear();
    // Going to an address that differs only in its fragment would not load anything.
    if (nextUrl.split('#')[0] === location.href.split('#')[0])
      history.replaceState(null, '', `${location.pathname}?left`);
  } catch {
    // An error page has no origin, and so has neither.
  }
}

const agent = {
  adoptRoot,
  allowNavigation,
  appraise,
  bannerLinks,
  beginExploring,
  click,
  describe,
  endExploring,
  goTo,
  isBannerOffLimits,
  pendingWork,
  leave,
  refuseBanner,
  removeBanner,
  returnToAddress,
  scroll,
  settle,
  skipIdleTime,
  survey,
  takeChanges,
  undoChanges,
};
export type Agent = typeof agent;

Object.assign(globalThis, { dowser: agent });
refuseSpeculation();
