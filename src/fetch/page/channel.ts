/**
 * The probe runs in the page's own world, where it can see what the page schedules; the agent runs in an isolated one.
 * They share only the DOM, so they talk through events on an element that is in no document.
 */

export const HELLO = 'dowser:hello';
export const ASK = 'dowser:ask';
export const ANSWER = 'dowser:answer';
/** Sent by the probe on an element of the page, with what the page listens for on that element as its detail. */
export const LISTENED = 'dowser:listened';

/** What a page's scripts can listen for. `intersection` is an element coming into view; `route` a change of address. */
export type ListenerKind = 'press' | 'hover' | 'change' | 'toggle' | 'scroll' | 'intersection' | 'route';

/** The events whose `on…` attributes and properties count as listeners. */
export const HANDLER_KINDS: Readonly<Record<string, ListenerKind>> = {
  click: 'press',
  mousedown: 'press',
  mouseover: 'hover',
  mouseenter: 'hover',
  change: 'change',
  toggle: 'toggle',
  scroll: 'scroll',
};

/** What the agent can ask of the probe. Arguments and results are cloned, so they are plain data. */
export interface ProbeCalls {
  /** One piece of work that the page has scheduled and that is worth waiting for. */
  pendingWork(isPatient: boolean): string | undefined;
  /** For how long the page will only wait for a timer, if that time can be skipped, or else 0. */
  idleMs(): number;
  /** Puts the page's clock forward by that time, and gives it. */
  skipIdleTime(): number;
  /** Something has come of the waiting, so loops that had been given up on count again. */
  resetRounds(): void;
  /** Timers that are running now, such as a clock's, belong to the background. */
  markBackground(): void;
  /** Whether the background timers are waited for. */
  waitForBackground(isWanted: boolean): void;
  /** The app is about to show another page, whose long timers are waited for as after a load. */
  restart(): void;
  /** What the page listens for on its window or document, and on anything at all. */
  listeners(): { onPage: ListenerKind[]; anywhere: ListenerKind[] };
  /** Sends `LISTENED` on each element that has gained a listener or a shadow root since the last call. */
  announce(): void;
  /** While writes are blocked, the page can store nothing, and can send nothing that the interceptor would not see. */
  blockWrites(isBlocked: boolean): void;
  takeTriedToStore(): boolean;
  /** Whether idle callbacks run at once, though the page is busy. */
  hurryIdleCallbacks(isWanted: boolean): void;
  /** The page's timers will do nothing more. */
  stopTimers(): void;
}
