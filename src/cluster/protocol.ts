/** What a coordinator and its workers send each other, and where in Redis they keep things. */

import type { RenderSettings } from '../fetch/settings.js';
import type { FailureCapture } from '../model.js';
import { VERSION } from '../version.js';
import { CODEC_VERSION } from './codec.js';

/** The software that a process runs. */
export interface Build {
  readonly version: string;
  readonly node: string;
  readonly codecVersion: number;
}

export const BUILD: Build = { version: VERSION, node: process.versions.node, codecVersion: CODEC_VERSION };

/** Why a worker cannot serve a coordinator, if it cannot. */
export function mismatchOf(worker: Build, coordinator: Build): string | undefined {
  if (worker.version !== coordinator.version)
    return `it runs dowser ${worker.version} and the coordinator ${coordinator.version}; install the same version on both`;
  if (worker.codecVersion !== coordinator.codecVersion)
    return `it runs Node ${worker.node} and the coordinator ${coordinator.node}, which serialise differently; use the same on both`;
  return undefined;
}

/** Who a worker is. `instance` outlasts its connections to Redis. */
export interface WorkerInfo {
  readonly instance: string;
  readonly name: string;
  readonly concurrency: number;
}

/**
 * `session` is the id of a CoordinatorSession. A worker of another version declines with `invite` and `left`, so their
 * fields, and `build.version`, keep their names in every version.
 */
export type ToWorker = { readonly session: string } & (
  | { readonly type: 'invite'; readonly build: Build; readonly settings: string }
  | { readonly type: 'end' }
);

/** A lease is a job's id. A visit that recurs has a new one each time. */
export type Report =
  | { readonly type: 'joined'; readonly info: WorkerInfo }
  | { readonly type: 'draining' }
  | { readonly type: 'left'; readonly name: string; readonly problem?: string }
  | { readonly type: 'taken' | 'started' | 'captured'; readonly lease: string };

export type ToCoordinator = Report & { readonly worker: string };

export interface Messages {
  readonly session: ToCoordinator;
  readonly worker: ToWorker;
}

export const ALL_KEYS = 'dowser:*';

export const prefixOf = (sessionId: string): string => `dowser:${sessionId}`;

export const sessionIdOfKey = (key: string): string | undefined => /^dowser:([\da-f-]{36}):/.exec(key)?.[1];

export const captureKey = (sessionId: string, lease: string): string => `${prefixOf(sessionId)}:capture:${lease}`;

/** The queue that all of a session's workers share, or that of one worker. */
export const queueName = (worker?: string): string => (worker ? `visits-${worker}` : 'visits');

/** What stands in for a capture that the cluster could not deliver. */
export const undelivered = ({ render }: RenderSettings, message: string): FailureCapture => ({
  kind: 'failure',
  fetchedBy: render === 'never' ? 'http' : 'browser',
  reason: 'crash',
  message,
});
