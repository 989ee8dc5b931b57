import { type Extraction, extractionOf } from '../config/extraction.js';
import { minDelayMs } from '../config/groups/pace.js';
import type { Options } from '../config/options.js';
import type { Resolver } from '../net/address-guard.js';
import type { Identity } from '../net/identity.js';
import type { SessionStart } from '../verdicts/session.js';
import { sessionStartOf } from '../verdicts/session-start.js';
import { type SnapshotSettings, snapshotSettingsOf } from './snapshot-settings.js';

/** How a crawl's pages are fetched. It is plain JSON, so that it can travel to a worker. */
export interface RenderSettings
  extends Pick<
    Options,
    | 'render'
    | 'timeout'
    | 'maxSize'
    | 'waitFor'
    | 'click'
    | 'noClick'
    | 'explore'
    | 'exploreTime'
    | 'viewport'
    | 'allowUnsafe'
    | 'rules'
    | 'block'
    | 'capture'
    | 'ignoreRobots'
  > {
  /** The least time between two pages of a host. */
  readonly delay: number;
  readonly blocksTrackers: boolean;
  readonly extract: Extraction;
  readonly identity: Identity;
  readonly session: SessionStart;
  readonly snapshots: SnapshotSettings;
}

/** What belongs to the process that renders. */
export interface Machine extends Pick<Options, 'concurrency' | 'browser' | 'beforeLoad' | 'onPage'> {
  readonly resolver?: Resolver;
  /** Called for each browser that starts without Chromium's sandbox. */
  readonly onNoSandbox?: () => void;
  /** Ends the work at once. Visits in flight are dropped, not settled. */
  readonly signal: AbortSignal;
}

export function renderSettingsOf(options: Options, identity: Identity): RenderSettings {
  const { render, timeout, maxSize, waitFor, click, noClick, explore, exploreTime, viewport, allowUnsafe } = options;
  const snapshots = snapshotSettingsOf(options);
  const keepsLook = snapshots.screenshot || snapshots.isForReplay || snapshots.pdf || snapshots.trace;
  return {
    render,
    timeout,
    maxSize,
    waitFor,
    click,
    noClick,
    explore,
    exploreTime,
    viewport,
    extract: extractionOf(options),
    allowUnsafe,
    rules: options.rules,
    block: options.block,
    capture: options.capture,
    blocksTrackers: options.trackers ? options.trackers === 'block' : !keepsLook,
    delay: minDelayMs(options.delay),
    ignoreRobots: options.ignoreRobots,
    identity,
    session: sessionStartOf(options, identity),
    snapshots,
  };
}
