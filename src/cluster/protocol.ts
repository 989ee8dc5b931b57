/** What a coordinator and its workers say to each other, and where in Redis they keep things. */
import type { RenderSettings } from '../render/settings.js';

/** Who a worker is. `instance` outlasts its connections to Redis. */
export interface WorkerCard {
  readonly instance: string;
  readonly name: string;
  readonly concurrency: number;
}

/**
 * A session is one stretch of a crawl on one connection. `invite` and `left` must keep their shape in every version,
 * since a worker of another version declines with them.
 */
export type ToWorker = { readonly session: string } & (
  | { readonly type: 'invite'; readonly version: string; readonly settings: RenderSettings }
  | { readonly type: 'end' }
);

/** A lease is a job's id. A visit that recurs has a new one each time. */
export type Report =
  | { readonly type: 'joined'; readonly card: WorkerCard }
  | { readonly type: 'draining' }
  | { readonly type: 'left'; readonly name: string; readonly problem?: string }
  | { readonly type: 'taken' | 'started' | 'captured'; readonly lease: string };

export type ToCoordinator = Report & { readonly worker: string };

export interface Messages {
  readonly session: ToCoordinator;
  readonly worker: ToWorker;
}

export const ALL_KEYS = 'dowser:*';

export const prefixOf = (session: string): string => `dowser:${session}`;

export const sessionOfKey = (key: string): string | undefined => /^dowser:([\da-f-]{36}):/.exec(key)?.[1];

export const captureKey = (session: string, lease: string): string => `${prefixOf(session)}:capture:${lease}`;

/** The queue that all of a session's workers share, or that of one worker. */
export const queueName = (worker?: string): string => (worker ? `visits-${worker}` : 'visits');
