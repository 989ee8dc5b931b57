/** Makes the crawler wait for the page's short timers, animation frames and idle callbacks. */
import { addTimer, maySkip, noteFired, pageTime, pinClock, removeTimer, skip, type Timer } from './clock.js';
import { begin, cancel, countRound, nextDue, now, type PendingWork, roundsOf, waitFor } from './pending-work.js';
import { type Arguments, wrap } from './wrap.js';

/** A longer timer is taken for a refresh, a carousel or a give-up, and not for a step of loading. */
const LONGEST_TIMEOUT_MS = 3000;
const LONGEST_INTERVAL_MS = 1500;
/** How long a page that looks unfinished is given for any timer. */
const PATIENCE_MS = 10_000;
/** A shorter wait is over before the crawler could have skipped it. */
const LEAST_SKIP_MS = 20;
/** A script that has asked for this many frames in a row is drawing an animation, whose next frame may come much later. */
const ANIMATION = { frames: 2, stepMs: 150 };
const FOREVER = Number.POSITIVE_INFINITY;

const { requestAnimationFrame: nextFrame, setTimeout: later } = window;
const { toString: sourceOf } = Function.prototype;
let areStopped = false;
let patienceEnd = PATIENCE_MS;

export function restart(): void {
  patienceEnd = now() + PATIENCE_MS;
}

export function stopTimers(): void {
  areStopped = true;
}

function timerWork(handler: unknown, delay: unknown, repeats: boolean): PendingWork {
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

function timerOf(id: number, [handler, delay, ...given]: Arguments, repeats: boolean): Timer {
  // As the browser reads a delay.
  const ms = Math.max(0, delay | 0);
  return { id, due: pageTime() + ms, period: repeats ? ms : undefined, run: () => handler.apply(window, given) };
}

interface Scheduled {
  readonly work: PendingWork;
  readonly timer?: Timer;
}

function watch(
  set: string,
  clears: readonly string[],
  pending: Map<unknown, Scheduled>,
  workOf: (args: Arguments) => PendingWork,
): void {
  const isTimer = set === 'setTimeout' || set === 'setInterval';
  wrap(window, set, (call, args) => {
    const handler = args[0];
    const work = workOf(args);
    const onRound = (): void => {
      countRound(work);
      if (timer) noteFired(timer);
      if (set === 'setInterval') return;
      cancel(work);
      pending.delete(id);
    };
    // Code given as text cannot be wrapped under every CSP, so a twin timer marks its time.
    if (typeof handler !== 'function') {
      pinClock();
      call(onRound, args[1]);
    } else {
      args[0] = function (this: unknown, ...given: unknown[]): unknown {
        onRound();
        if (set === 'requestAnimationFrame') given[0] = pageTime(given[0] as number);
        return areStopped ? undefined : handler.apply(this, given);
      };
    }
    const id = call(...args) as number;
    const timer = isTimer && typeof handler === 'function' ? timerOf(id, args, set === 'setInterval') : undefined;
    if (timer) addTimer(timer);
    work.timer ??= timer;
    pending.set(id, { work, timer });
    begin(work);
    return id;
  });
  for (const clear of clears) {
    wrap(window, clear, (call, args) => {
      const id = Number(args[0]);
      const { work, timer } = pending.get(id) ?? {};
      if (work) cancel(work);
      if (timer) removeTimer(timer);
      pending.delete(id);
      return call(...args);
    });
  }
}

/** Makes the crawler wait until the page has drawn a frame, and has run the tasks that the frame queued. */
export function waitForFrame(what: string): void {
  const release = waitFor(what, 1000);
  nextFrame(() => later(release));
}

/** For how long the page will do nothing but wait for a timer. It is 0 where that time cannot be skipped. */
export function idleMs(): number {
  const ms = Math.floor(nextDue() - pageTime());
  return ms >= LEAST_SKIP_MS && maySkip(ms) ? ms : 0;
}

export function skipIdleTime(): number {
  const ms = idleMs();
  if (ms && skip(ms)) waitForFrame('an animation');
  return ms;
}

export function watchTimers(): void {
  const timers = new Map<unknown, Scheduled>();
  const named = (what: string) => (): PendingWork => ({
    what,
    key: what,
    rounds: 10,
    until: now() + LONGEST_TIMEOUT_MS,
  });
  watch('setTimeout', ['clearTimeout', 'clearInterval'], timers, (args) => timerWork(args[0], args[1], false));
  watch('setInterval', [], timers, (args) => timerWork(args[0], args[1], true));
  watch('requestAnimationFrame', ['cancelAnimationFrame'], new Map(), () => {
    const work = named('an animation frame')();
    return roundsOf(work.key) < ANIMATION.frames ? work : { ...work, timer: { due: pageTime() + ANIMATION.stepMs } };
  });
  watch('requestIdleCallback', ['cancelIdleCallback'], new Map(), named('an idle callback'));
  for (const observer of [IntersectionObserver, ResizeObserver]) {
    wrap<object>(observer.prototype, 'observe', (call, args) => {
      waitForFrame('an observer');
      return call(...args);
    });
  }
}
