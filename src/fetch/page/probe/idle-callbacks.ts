/** A page that is being explored is seldom idle, so what it puts off until then would never be drawn. */
import { now } from './pending-work.js';
import { wrap } from './wrap.js';

/** How long a callback may wait for real idleness, and how long it is then told that it may run. */
const WAIT_MS = 10;
const PERIOD_MS = 50;

const { setTimeout: later, clearTimeout: cancelLater, cancelIdleCallback: cancelIdle } = window;
let isHurried = false;

export function hurryIdleCallbacks(isWanted: boolean): void {
  isHurried = isWanted;
}

export function watchIdleCallbacks(): void {
  const timers = new Map<unknown, number>();
  const forget = (id: unknown): void => {
    cancelLater(timers.get(id));
    timers.delete(id);
  };
  wrap(window, 'requestIdleCallback', (call, args) => {
    const [handler, options] = args;
    if (!isHurried || typeof handler !== 'function') return call(...args);
    const run = (deadline: IdleDeadline): void => {
      forget(id);
      handler(deadline);
    };
    const runNow = (): void => {
      const end = now() + PERIOD_MS;
      cancelIdle(id);
      run({ didTimeout: false, timeRemaining: (): number => Math.max(0, end - now()) });
    };
    const id = call(run, options) as number;
    timers.set(id, later(runNow, WAIT_MS) as unknown as number);
    return id;
  });
  wrap(window, 'cancelIdleCallback', (call, args) => {
    forget(args[0]);
    return call(...args);
  });
}
