/**
 * The probe runs in the page's own world, where it can see what the page schedules; the agent runs in an isolated one.
 * They share only the DOM, so they talk through events on an element that is in no document.
 */

export const HELLO = 'dowser:hello';
export const ASK = 'dowser:ask';
export const ANSWER = 'dowser:answer';
/** Sent by the probe on an element of the page, with what the page awaits of that element as its detail. */
export const AWAITED = 'dowser:awaited';

/** What a page's scripts can listen for. `sight` is an element coming into view; `route` a change of address. */
export type Interest = 'press' | 'hover' | 'change' | 'toggle' | 'scroll' | 'sight' | 'route';

/** What the agent can ask of the probe. Arguments and results are cloned, so they are plain data. */
export interface ProbeCalls {
  /** One piece of work that the page has scheduled and that is worth waiting for. */
  holding(isPatient: boolean): string | undefined;
  /** Something has come of the waiting, so loops that had been given up on count again. */
  renew(): void;
  /** Timers that are running now, such as a clock's, belong to the background. */
  markBackground(): void;
  /** Whether the background holds the page. */
  heedBackground(isHeeded: boolean): void;
  /** The app is about to show another page, which is owed the patience of a new one. */
  restart(): void;
  /** What the page listens for on its window or document, and on anything at all. */
  interests(): { onPage: Interest[]; anywhere: Interest[] };
  /** Sends `AWAITED` on each element that the page has begun to listen on since the last call. */
  announce(): void;
  /** While sealed, the page can store nothing and can send nothing that the gate would not see. */
  seal(isSealed: boolean): void;
  /** The page's timers will do nothing more. */
  still(): void;
}
