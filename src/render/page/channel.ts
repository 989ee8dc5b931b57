/**
 * The probe runs in the page's own world, where it can see what the page schedules; the agent runs in an isolated one.
 * They share only the DOM, so they talk through events on an element that is in no document.
 */

export const HELLO = 'dowser:hello';
export const ASK = 'dowser:ask';
export const ANSWER = 'dowser:answer';

/** What the agent can ask of the probe. Arguments and results are cloned, so they are plain data. */
export interface ProbeCalls {
  /** One piece of work that the page has scheduled and that is worth waiting for. */
  holding(isPatient: boolean): string | undefined;
  /** Something has come of the waiting, so loops that had been given up on count again. */
  renew(): void;
  /** The page's timers will do nothing more. */
  still(): void;
}
