/** The page's clock, which can be put forward. Its timers and animations then behave as if that time had passed. */
import { now } from './pending-work.js';
import { wrap } from './wrap.js';

/** Keeps the page's idea of the time near its server's. */
const MOST_SKIPPED_MS = 60_000;

const { setTimeout: later, clearTimeout: cancelLater, Date: NativeDate, Reflect: reflect } = window;
const { getAnimations } = Document.prototype;
const { sort } = Array.prototype;

export interface Timer {
  /** By the page's clock. */
  due: number;
  /** That of the browser's timer which now stands for it. */
  id: number;
  readonly period?: number;
  readonly run: () => void;
}

const timers = new Set<Timer>();
let skipped = 0;
let isPinned = false;

export const pageTime = (realTime = now()): number => realTime + skipped;
export const maySkip = (ms: number): boolean => !isPinned && skipped + ms <= MOST_SKIPPED_MS;

/** The page has something that keeps real time, such as a socket. */
export function pinClock(): void {
  isPinned = true;
}

export function addTimer(timer: Timer): void {
  timers.add(timer);
}

/** Call as a timer's handler is about to run. */
export function noteFired(timer: Timer): void {
  if (timer.period === undefined) timers.delete(timer);
  else timer.due = pageTime() + timer.period;
}

export function removeTimer(timer: Timer): void {
  if (timers.delete(timer)) cancelLater(timer.id);
}

function rearm(timer: Timer): void {
  const fire = (): void => {
    if (timer.period !== undefined) timer.id = later(fire, timer.period) as unknown as number;
    timer.run();
  };
  cancelLater(timer.id);
  timer.id = later(fire, Math.ceil(timer.due - pageTime())) as unknown as number;
}

/** Tells whether an animation has moved on, whose events come with the next frame. */
export function skip(ms: number): boolean {
  skipped += ms;
  for (const timer of sort.call([...timers], (a: Timer, b: Timer) => a.due - b.due)) rearm(timer);
  let hasMoved = false;
  for (const animation of getAnimations.call(document)) {
    const { playState, currentTime, playbackRate } = animation;
    if (playState !== 'running' || typeof currentTime !== 'number') continue;
    animation.currentTime = currentTime + ms * playbackRate;
    hasMoved = true;
  }
  return hasMoved;
}

/** Scripts compare these with each other, and keep references to them, so all are replaced from the start. */
export function replaceClocks(): void {
  const { now: dateNow } = NativeDate;
  wrap(NativeDate, 'now', () => dateNow() + skipped);
  wrap(Performance.prototype, 'now', (call) => pageTime(call() as number));
  const timeStamp = Object.getOwnPropertyDescriptor(Event.prototype, 'timeStamp') as PropertyDescriptor;
  wrap(timeStamp, 'get', (call) => pageTime(call() as number));
  Object.defineProperty(Event.prototype, 'timeStamp', timeStamp);
  window.Date = NativeDate.prototype.constructor = new Proxy(NativeDate, {
    construct: (target, args, newTarget): object =>
      reflect.construct(target, args.length ? args : [dateNow() + skipped], newTarget),
  });
}
