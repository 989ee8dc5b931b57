/** What a coordinator and its workers say to each other, and where in Redis they keep things. */

import type { RenderSettings } from '../fetch/settings.js';
import type { FailureCapture } from '../model.js';
import { VERSION } from '../version.js';
import { PARCEL_FORMAT } from './codec.js';

/** What a process runs. */
export interface Build {
  readonly version: string;
  readonly node: string;
  readonly parcelFormat: number;
}

export const BUILD: Build = { version: VERSION, node: process.versions.node, parcelFormat: PARCEL_FORMAT };

/** Why a worker cannot serve a coordinator, if it cannot. */
export function mismatchOf(worker: Build, coordinator: Build): string | undefined {
  if (worker.version !== coordinator.version)
    return `it runs dowser ${worker.version} and the coordinator ${coordinator.version}; install the same version on both`;
  if (worker.parcelFormat !== coordinator.parcelFormat)
    return `it runs Node ${worker.node} and the coordinator ${coordinator.node}, which serialise differently; use the same on both`;
  return undefined;
}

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
  | { readonly type: 'invite'; readonly build: Build; readonly settings: string }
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

/** What stands in for a capture that the cluster could not deliver. */
export const undelivered = ({ render }: RenderSettings, message: string): FailureCapture => ({
  kind: 'failure',
  fetchedBy: render === 'never' ? 'http' : 'browser',
  reason: 'crash',
  message,
});
