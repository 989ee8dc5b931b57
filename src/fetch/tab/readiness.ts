/** Waits until a page has nothing left to do: no request worth waiting for, and no work scheduled in any frame. */
import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS } from '../../limits.js';
import type { SettleRequest } from '../page/agent/settle.js';
import type { Tab } from './tab.js';
import { TimeSkipper } from './time-skipper.js';
import { GoneDocumentError } from './worlds.js';

export interface Waiting {
  readonly deadline: number;
  readonly selector?: string;
  /** The page was complete before an action, so a spinner in it says nothing new. */
  readonly isAfterAction?: boolean;
}

export interface Readiness {
  /** False if time ran out while the page had nothing to show, or lacked the user's selector. */
  readonly isUsable: boolean;
  /** What was still awaited when the waiting ended. */
  readonly cutShort?: string;
}

/** A page that grows for ever, as a ticker does, is given this long. */
const GROWING_MS = 10_000;
/** A page that looks unfinished, with nothing pending that can be seen, is given this long. */
const GRACE_MS = 1000;
/** The longest that the page watches itself before the requests are looked at again. */
const SLICE_MS = 200;
const POLL_MS = 25;

async function busyFrame({ worlds }: Tab): Promise<string | undefined> {
  const frames = worlds.frames.slice(0, LIMITS.framesPerPage);
  const works = await Promise.all(frames.map((frame) => worlds.call(frame, 'pendingWork').catch(() => undefined)));
  const work = works.find(Boolean);
  return work && `${work} in a frame`;
}

export async function waitUntilReady(
  tab: Tab,
  { deadline, selector, isAfterAction = false }: Waiting,
): Promise<Readiness> {
  const { traffic, worlds, waitedFor } = tab;
  const begun = Date.now();
  const skipper = new TimeSkipper(tab);
  let state = { isUnfinished: false, isEmpty: true, lacksSelector: false };
  let seenEpoch = -1;
  let hasBusyFrame = false;
  let lastBusyAt = begun;
  let awaited = 'the page to load';
  let cutShort: string | undefined;
  const noteBusy = (what: string): void => {
    awaited = what;
    waitedFor.add(what.slice(0, 300));
    lastBusyAt = Date.now();
  };

  for (let isLast = false; !isLast; ) {
    isLast = Date.now() >= deadline;
    const request = traffic.awaited(state.isUnfinished);
    if (request && !isLast) {
      noteBusy(request.url);
      const { epoch } = traffic;
      await traffic.changed(Math.min(request.until, deadline, Date.now() + GRACE_MS) - Date.now());
      // A page may finish while it is being given more patience than a finished page gets.
      if (!state.isUnfinished || (traffic.epoch !== epoch && traffic.awaited(false))) continue;
    }
    const { epoch } = traffic;
    const mayGrow = Date.now() < begun + GROWING_MS;
    const asked: SettleRequest = {
      sliceMs: isLast ? 0 : SLICE_MS,
      hasNews: epoch !== seenEpoch && mayGrow,
      mayGrow,
      selector,
      isAfterAction,
      maySkip: !state.isUnfinished && !hasBusyFrame && skipper.maySkip(),
    };
    const report = await worlds.call(worlds.main, 'settle', asked).catch((error: unknown) => {
      if (!(error instanceof GoneDocumentError)) throw error;
      return sleep(POLL_MS);
    });
    if (!report) continue;
    seenEpoch = epoch;
    state = report;
    if (report.hasGrown && mayGrow) traffic.noteProgress();
    if (report.hasGrown && !mayGrow) cutShort = 'the page to stop growing';
    for (const work of report.waitedFor) waitedFor.add(work);
    // A frame keeps real time, and the page may be waiting for it.
    const isIdle = report.isIdle && !report.isUnfinished;
    hasBusyFrame ||= isIdle && (await busyFrame(tab)) !== undefined;
    if (isIdle && !hasBusyFrame && traffic.epoch === epoch) await skipper.skip();
    const inFrame = report.pendingWork ? undefined : await busyFrame(tab);
    const pending = report.pendingWork ?? inFrame ?? traffic.awaited(state.isUnfinished)?.url;
    if (pending) noteBusy(pending);
    else if (traffic.epoch !== epoch) lastBusyAt = Date.now();
    else if (state.lacksSelector) awaited = `--wait-for ${selector}`;
    else if (!state.isUnfinished || Date.now() > lastBusyAt + GRACE_MS)
      return { isUsable: true, cutShort: traffic.giveUp() ?? cutShort };
    if (inFrame || (!pending && traffic.epoch === epoch)) await sleep(POLL_MS);
  }
  awaited = traffic.giveUp() ?? awaited;
  return {
    isUsable: !state.isEmpty && !state.lacksSelector,
    cutShort: state.lacksSelector ? `--wait-for ${selector}` : awaited,
  };
}
