/** Holds the page for its short timers, animation frames and idle callbacks. */
import { begin, cancel, countRound, type Hold, holdFor, now } from './pending-work.js';
import { type Arguments, wrap } from './wrap.js';

/** A longer timer is taken for a refresh, a carousel or a give-up, and not for a step of loading. */
const LONGEST_TIMEOUT_MS = 3000;
const LONGEST_INTERVAL_MS = 1500;
/** How long a page that looks unfinished is given for any timer. */
const PATIENCE_MS = 10_000;
const FOREVER = Number.POSITIVE_INFINITY;

const { requestAnimationFrame: nextFrame, setTimeout: later } = window;
const { toString: sourceOf } = Function.prototype;
let isStill = false;
let patienceEnd = PATIENCE_MS;

export function restart(): void {
  patienceEnd = now() + PATIENCE_MS;
}

export function still(): void {
  isStill = true;
}

function timerHold(handler: unknown, delay: unknown, repeats: boolean): Hold {
  const ms = Math.max(0, Number(delay) || 0);
  const source = typeof handler === 'function' ? sourceOf.call(handler) : '';
  const rounds = repeats ? Math.min(3, Math.ceil(1000 / ms)) : ms < 50 ? 30 : Math.min(6, Math.ceil(2000 / ms));
  return {
    what: `${repeats ? 'an interval' : 'a timer'} of ${Math.round(ms)} ms`,
    key: `${repeats} ${ms < 50 ? 0 : Math.round(ms / 50)} ${source.length}`,
    rounds,
    until: ms <= (repeats ? LONGEST_INTERVAL_MS : LONGEST_TIMEOUT_MS) ? FOREVER : 0,
    patientUntil: now() + ms < patienceEnd ? patienceEnd : 0,
  };
}

function watch(
  set: string,
  clears: readonly string[],
  holds: Map<unknown, Hold>,
  holdOf: (args: Arguments) => Hold,
): void {
  wrap(window, set, (call, args) => {
    const handler = args[0];
    const hold = holdOf(args);
    const onRound = (): void => {
      countRound(hold);
      if (set === 'setInterval') return;
      cancel(hold);
      holds.delete(id);
    };
    // Code given as text cannot be wrapped under every CSP, so a twin timer marks its time.
    if (typeof handler !== 'function') call(onRound, args[1]);
    else {
      args[0] = function (this: unknown, ...given: unknown[]): unknown {
        onRound();
        return isStill ? undefined : handler.apply(this, given);
      };
    }
    const id = call(...args);
    holds.set(id, hold);
    begin(hold);
    return id;
  });
  for (const clear of clears) {
    wrap(window, clear, (call, args) => {
      const hold = holds.get(args[0]);
      if (hold) cancel(hold);
      holds.delete(args[0]);
      return call(...args);
    });
  }
}

/** Holds the page until it has drawn a frame, and has run the tasks that the frame queued. */
export function holdForFrame(what: string): void {
  const release = holdFor(what, 1000);
  nextFrame(() => later(release));
}

export function watchTimers(): void {
  const timers = new Map<unknown, Hold>();
  const named = (what: string) => (): Hold => ({ what, key: what, rounds: 10, until: now() + LONGEST_TIMEOUT_MS });
  watch('setTimeout', ['clearTimeout', 'clearInterval'], timers, (args) => timerHold(args[0], args[1], false));
  watch('setInterval', [], timers, (args) => timerHold(args[0], args[1], true));
  watch('requestAnimationFrame', ['cancelAnimationFrame'], new Map(), named('an animation frame'));
  watch('requestIdleCallback', ['cancelIdleCallback'], new Map(), named('an idle callback'));
  for (const observer of [IntersectionObserver, ResizeObserver]) {
    wrap<object>(observer.prototype, 'observe', (call, args) => {
      holdForFrame('an observer');
      return call(...args);
    });
  }
}
