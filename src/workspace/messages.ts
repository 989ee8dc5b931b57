/** What a workspace and a crawl's process tell each other. */
import type { Status } from '../crawl/status.js';
import type { Work } from './jobs.js';

export type Command =
  | { readonly type: 'run'; readonly dir: string; readonly work: Work }
  | { readonly type: 'pause' | 'stop' }
  | TurnAnswer;

/** `wait` is followed by `go` in due course. */
export interface TurnAnswer {
  readonly type: 'go' | 'wait';
  readonly visit: number;
}

export type PaceReport =
  | { readonly type: 'ask'; readonly visit: number; readonly host: string; readonly delayMs: number }
  | { readonly type: 'sent'; readonly visit: number; readonly host: string }
  | { readonly type: 'back-off'; readonly host: string; readonly until: number };

export interface RunResult {
  readonly phase: Status['phase'];
  readonly error?: string;
}

/** `begun` says that the work has been written into the folder, so that a plain resume would carry it on. */
export type Report = PaceReport | { readonly type: 'begun' } | ({ readonly type: 'ended' } & RunResult);
