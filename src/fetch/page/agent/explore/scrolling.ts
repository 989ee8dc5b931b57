/** Scrolls the page, or a box in it, as far as it goes before the page reacts. */
import { ask } from '../ask-probe.js';
import { forgetSize, pause, pendingWork } from '../settle.js';
import { findUpwards } from '../tree.js';
import { hasChanges, lastChangedParts, notePressed } from './changes.js';
import { elementOf, idOf, kindOf } from './controls.js';
import { listensFor, pageListensFor, reachesListener } from './listeners.js';
import { finderOf } from './view.js';

export interface Scroller {
  readonly id: number;
  /** The kinds of the box, of the page's lists and of what it watches come into view. One of them may be a feed. */
  readonly features: readonly string[];
}

/**
 * `start` goes from the top. `added` goes back to the end of what the last step brought, which a tall footer may have
 * pushed out of view. `again` leaves the end and comes back, for a watcher that fires only on arrival.
 */
export type ScrollFrom = 'start' | 'here' | 'added' | 'again';

/** A step overlaps the one before, so that no row is passed over. */
const STEP = 0.85;
/** After this many steps that showed nothing new, each step is twice as long as the last. */
const SHORT_STEPS = 6;
/** A feed is among the last tall boxes of its page. */
const LAST_BOXES = 4;
/** One call scrolls for about this long, so that the exploring can be ended between two. */
const MOVE_MS = 500;
const MOST_FEATURES = 100;
const HEADINGS = 'h1, h2, h3, h4, h5, h6';

/** Elements that the page waits to see. Pictures are no reason to stop. */
let observed: Element[] = [];
/** The boxes whose end has been reached, with no answer from the page. */
const wasAtEnd = new WeakSet<Element>();

const nextFrame = (): Promise<unknown> =>
  Promise.race([new Promise(requestAnimationFrame).then(() => pause()), pause(250)]);
const roomIn = (box: Element): number => box.scrollHeight - box.clientHeight;

const boxesIn = finderOf(
  (box) =>
    (box.firstElementChild ?? box.shadowRoot) !== null &&
    box !== document.scrollingElement &&
    // A hidden box has no size yet, and may get one with no change of its own.
    (roomIn(box) > 20 || box.clientHeight === 0) &&
    /auto|scroll/.test(getComputedStyle(box).overflowY) &&
    !box.matches('textarea, select, pre'),
);
const observedIn = finderOf(
  (element) => listensFor(element, 'intersection') && !element.matches('img, picture, video, a[href]'),
);
const listsIn = finderOf((element) => element.childElementCount > 4 && element.matches('div, ul, section, main'));

export function scrollersIn(body: Element): Scroller[] {
  const seen = observedIn(body);
  // A table of contents watches every heading. Only the last may stand where more is to come.
  const lastHeading = seen.findLast((element) => element.matches(HEADINGS));
  const stops = seen.filter((element) => element === lastHeading || !element.matches(HEADINGS));
  observed = [...stops, ...document.querySelectorAll('iframe[loading=lazy]')];
  const boxes = boxesIn(body).filter((box) => roomIn(box) > 20 && box.clientHeight > 40);
  const containsObserved = (box: Element): boolean =>
    observed.some((element) => findUpwards(element, (each) => each === box));
  const watched = boxes.filter((box) => reachesListener(box, 'scroll') || containsObserved(box));
  const page = document.scrollingElement;
  if (page && roomIn(page) > 0 && (pageListensFor('scroll') || observed.length)) watched.push(page);
  if (!watched.length) return [];
  const kinds = [...new Set([...listsIn(body).map(kindOf), ...observed.map((element) => `seen ${kindOf(element)}`)])];
  return watched.map((box) => {
    const own = kindOf(box);
    return { id: idOf(box), features: ['', ...kinds.slice(0, MOST_FEATURES)].map((kind) => `${own} ${kind}`) };
  });
}

const topOf = (box: Element): number => (box === document.scrollingElement ? 0 : box.getBoundingClientRect().top);

/** Where the boxes within `box` that are taller than its window end. */
function endsOfTallBoxes(box: Element, parent = box, ends = new Set<number>()): Set<number> {
  for (const child of [...parent.children, ...(parent.shadowRoot?.children ?? [])]) {
    const { height, bottom } = child.getBoundingClientRect();
    if (height <= box.clientHeight) continue;
    ends.add(Math.round(bottom));
    endsOfTallBoxes(box, child, ends);
  }
  return ends;
}

/** How far the box may move without passing an element that the page waits to see, or the end of a feed. */
function roomBeforeStop(box: Element): number {
  const ends = [...endsOfTallBoxes(box)].sort((a, b) => a - b).slice(-LAST_BOXES);
  const stops = [
    ...observed.map((element) => element.getBoundingClientRect().top),
    ...ends.map((end) => end - box.clientHeight / 2),
  ];
  const top = topOf(box);
  const below = stops.map((y) => y - top).filter((y) => y >= box.clientHeight / 2);
  return below.reduce((least, y) => Math.min(least, y), Number.POSITIVE_INFINITY) - (1 - STEP) * box.clientHeight;
}

/** From here, one step brings the end of the last changes to the middle of the box. Never further down than now. */
function beforeLastChanges(box: Element): number {
  const inBox = lastChangedParts().filter((part) => findUpwards(part, (each) => each === box));
  const ends = inBox.map((part) => part.getBoundingClientRect().bottom).filter((end) => end !== 0);
  const end = ends.reduce((most, y) => Math.max(most, y), ends[0] ?? Number.POSITIVE_INFINITY) - topOf(box);
  return box.scrollTop + (end < STEP * box.clientHeight ? end - (STEP + 0.5) * box.clientHeight : 0);
}

function startOf(box: Element, from: ScrollFrom): number {
  if (from === 'added') return beforeLastChanges(box);
  return from === 'start' ? 0 : box.scrollTop - (from === 'again' ? 2 * box.clientHeight : 0);
}

const moveTo = (box: Element, top: number): void => box.scrollTo({ top, behavior: 'instant' });

/** `idleSteps` is how many steps have shown nothing new. Gives that count, and whether the box could move at all. */
export async function scroll(
  id: number,
  from: ScrollFrom,
  idleSteps: number,
): Promise<{ hasMoved: boolean; idleSteps: number }> {
  const box = elementOf(id);
  if (!box?.isConnected) return { hasMoved: false, idleSteps };
  forgetSize();
  notePressed([]);
  // A frame that is out of view is not drawn, and sees nothing come into its own.
  if (from === 'start' && window !== top) box.scrollIntoView({ block: 'start', behavior: 'instant' });
  if (from !== 'here') wasAtEnd.delete(box);
  const start = Math.max(0, startOf(box, from));
  if (start < box.scrollTop) {
    moveTo(box, start);
    await nextFrame();
  }
  let steps = idleSteps;
  const until = performance.now() + MOVE_MS;
  for (let isCalm = true; isCalm; steps++) {
    const before = box.scrollTop;
    const stride = STEP * box.clientHeight * 2 ** Math.min(20, Math.max(0, steps - SHORT_STEPS));
    moveTo(box, before + (steps > SHORT_STEPS ? Math.min(stride, roomBeforeStop(box)) : stride));
    // A pop-up that follows the scrolling moves the end along, so one arrival there is the last.
    if (box.scrollTop <= before || wasAtEnd.has(box)) break;
    const isAtEnd = roomIn(box) - box.scrollTop <= 1;
    // Some pages only note the scroll, and look at it on a timer that has long been running.
    ask('waitForBackground', isAtEnd);
    await nextFrame();
    if (isAtEnd && !hasChanges() && !pendingWork()) wasAtEnd.add(box);
    isCalm = !hasChanges() && !pendingWork() && (from === 'again' || performance.now() < until);
  }
  return { hasMoved: steps > idleSteps, idleSteps: steps };
}
