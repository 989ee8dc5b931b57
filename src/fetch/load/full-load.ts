/** A visit by a full load in a browser tab. */
import { CrawlError, causeOf } from '../../errors.js';
import { TooLargeError } from '../../limits.js';
import type { Capture, FailureCapture, PageCapture, Visit } from '../../model.js';
import { skipReasonFor } from '../../net/http-client.js';
import { describeLost } from '../../pipeline/incomplete.js';
import { notFoundClaim } from '../../verdicts/not-found.js';
import type { Launcher } from '../browser/launcher.js';
import { DeadlineError, within } from '../deadline.js';
import type { Download } from '../http/read.js';
import type { RenderSettings } from '../settings.js';
import { CapturedAnswers } from '../snapshots/captured-answers.js';
import { startRecording } from '../snapshots/recorder.js';
import type { PageHooks } from '../steps/handler.js';
import { HookError } from '../steps/hook-context.js';
import type { Navigation } from '../tab/navigation.js';
import { waitUntilReady } from '../tab/readiness.js';
import { LostTabError, type Tab } from '../tab/tab.js';
import type { Tabs } from '../tab/tabs.js';
import type { BodyCheck } from './body-check.js';
import type { CookieBridge } from './cookie-bridge.js';
import type { Finisher } from './finisher.js';
import { isErrorPage, type PageSnapshot, READING_MS, type TabVisit, takeSnapshot } from './page-snapshot.js';

const fetchedBy = 'browser';

export interface FullLoadOptions {
  readonly settings: Pick<
    RenderSettings,
    | 'timeout'
    | 'maxSize'
    | 'capture'
    | 'waitFor'
    | 'identity'
    | 'snapshots'
    | 'explore'
    | 'click'
    | 'noClick'
    | 'extract'
  >;
  readonly launcher: Pick<Launcher, 'skipReasonFor' | 'failure'>;
  readonly tabs: Tabs;
  readonly cookies: CookieBridge;
  readonly finisher: Pick<Finisher, 'finish'>;
  readonly bodies: BodyCheck;
  readonly hooks?: Pick<PageHooks, 'beforeLoad' | 'addTo'>;
  /** The page as plain HTTP has just been given it. The tab gets this, and does not ask for it again. */
  readonly handed?: Download;
  /** Ends the visit at once, and frees its tab. */
  readonly signal?: AbortSignal;
}

/** Is shown a finished page while its tab still holds it, and gives the capture to go on with. */
type Examiner = (tab: Tab, first: PageSnapshot, page: PageCapture) => Promise<PageCapture>;

/** The page is likely to be judged a failure, so a picture of it is wanted. */
function looksWrong(capture: Capture, url: string): boolean {
  if (capture.kind !== 'page') return capture.kind === 'failure' || (capture.kind === 'file' && capture.status >= 400);
  return capture.content.hasPasswordField || notFoundClaim(capture, url) !== undefined || isErrorPage(capture, url);
}

/** Marks a page whose own request, while it was loaded or explored, met an error that may pass. */
function withLostRequest(capture: Capture, { traffic: { lost } }: Tab): Capture {
  if (capture.kind !== 'page' || !lost) return capture;
  return { ...capture, lost, cutShort: capture.cutShort ?? describeLost(lost) };
}

function failureOf(error: unknown, navigation: Navigation): FailureCapture {
  const failure = { kind: 'failure', fetchedBy } as const;
  if (error instanceof LostTabError)
    return { ...failure, reason: 'crash', message: error.message, blameless: error.isBlameless };
  if (error instanceof TooLargeError) return { ...failure, ...skipReasonFor(error) };
  if (error instanceof HookError) return { ...failure, reason: error.reason, message: error.message };
  if (!(error instanceof DeadlineError))
    return { ...failure, reason: 'crash', message: causeOf(error), blameless: true };
  const message = navigation.answer
    ? 'the page stopped responding, most likely in an endless script'
    : 'the server did not answer in time';
  return { ...failure, reason: 'timeout', message };
}

async function loadAndRead(
  tabVisit: TabVisit,
  { settings, launcher }: FullLoadOptions,
): Promise<PageSnapshot | Capture> {
  const { tab, navigation } = tabVisit;
  const deadline = Date.now() + settings.timeout;
  const error = await within(settings.timeout, tab.navigate(navigation.url));
  const { answer } = navigation;
  if (error) {
    // The interceptor cancels the navigations that it ends by itself, and gives their capture.
    if (navigation.isEnding) return navigation.ended;
    const status = error.includes('INVALID_AUTH_CREDENTIALS') ? 401 : (answer?.status ?? 0);
    if (status >= 300)
      return {
        kind: 'file',
        fetchedBy,
        url: navigation.url,
        status,
        headers: answer?.headers ?? {},
        body: new Uint8Array(),
      };
    return { kind: 'failure', fetchedBy, ...launcher.skipReasonFor(error, navigation.url) };
  }
  const { isUsable, cutShort } = await waitUntilReady(tab, { deadline, selector: settings.waitFor });
  if (!isUsable)
    return { kind: 'failure', fetchedBy, reason: 'timeout', message: `the page was still waiting for ${cutShort}` };
  return takeSnapshot(tabVisit, settings, cutShort && `stopped waiting for ${cutShort}`);
}

async function visitIn(
  tab: Tab,
  visit: Visit,
  started: () => void,
  options: FullLoadOptions,
  examine?: Examiner,
): Promise<Capture> {
  const { settings, finisher } = options;
  const recorder = await startRecording(tab, visit, settings);
  const answers = settings.capture.length
    ? new CapturedAnswers(tab.cdp, settings.capture, settings.maxSize)
    : undefined;
  const navigation = tab.expect(visit.url, started);
  navigation.handed = options.handed;
  const tabVisit = { visit, tab, navigation, fetchedBy } as const;
  let capture: Capture;
  try {
    await options.hooks?.beforeLoad(tab);
    const loading = Promise.race([loadAndRead(tabVisit, options), navigation.ended]);
    const loaded = await within(settings.timeout + READING_MS, tab.whileAlive(loading));
    const seen = await options.bodies.check(tab, visit, loaded);
    capture =
      seen.kind === 'snapshot'
        ? await Promise.race([finisher.finish(tabVisit, seen, recorder), navigation.ended])
        : seen;
    capture = withLostRequest((await options.hooks?.addTo(capture, tab)) ?? capture, tab);
    if (examine && seen.kind === 'snapshot' && capture.kind === 'page') capture = await examine(tab, seen, capture);
  } catch (error) {
    capture = failureOf(await tab.causeOf(error), navigation);
  }
  navigation.close();
  capture = (await answers?.addTo(capture)) ?? capture;
  if (capture.kind === 'failure') await tab.halt();
  capture = { ...capture, diagnostics: capture.diagnostics ?? tab.diagnostics(), latencyMs: navigation.latencyMs };
  const hasFailed = looksWrong(capture, visit.url) && !tab.isLost;
  if (hasFailed && capture.kind !== 'page') await tab.clearIfStale();
  return { ...capture, attachments: { ...(await recorder.finish(capture, hasFailed)), ...capture.attachments } };
}

export async function loadInFull(
  visit: Visit,
  started: () => void,
  options: FullLoadOptions,
  examine?: Examiner,
): Promise<Capture> {
  let tab: Tab | undefined;
  const cancel = (): void => tab?.close();
  options.signal?.addEventListener('abort', cancel);
  try {
    tab = await options.tabs.acquire(visit.url);
    options.signal?.throwIfAborted();
    // A page that is asked for by itself must be as the site serves it now.
    if (visit.standalone) await tab.whileAlive(tab.cdp.send('Network.setCacheDisabled', { cacheDisabled: true }));
    await options.cookies.giveToBrowser();
    return await visitIn(tab, visit, started, options, examine);
  } catch (error) {
    if (options.launcher.failure) throw options.launcher.failure;
    if (error instanceof CrawlError) throw error;
    return { kind: 'failure', fetchedBy, reason: 'crash', message: causeOf(error), blameless: true };
  } finally {
    options.signal?.removeEventListener('abort', cancel);
    options.cookies.noteBrowsing();
    if (tab) options.tabs.release(tab);
  }
}
