/** A visit by a full load in a browser tab. */
import { CrawlError, causeOf } from '../errors.js';
import { blankBecause } from '../extract/blank.js';
import { refreshTarget } from '../extract/refresh.js';
import { wallOf } from '../extract/walls.js';
import { TooLargeError } from '../limits.js';
import type { Capture, FailureCapture, PageCapture, Visit } from '../model.js';
import { refusalFor } from '../net/http-client.js';
import { DeadlineError, within } from './deadline.js';
import { type Recorder, startRecording } from './snapshots/recorder.js';
import type { Navigation } from './tab/navigation.js';
import { waitUntilReady } from './tab/readiness.js';
import { readPage } from './tab/reading.js';
import { LostTabError, type Tab } from './tab/tab.js';
import type { Means } from './visitor.js';

const fetchedBy = 'browser';
/** A page that is still busy at its timeout is read as it stands. One that cannot be read in this long is hung. */
const READING_MS = 3000;

class HookError extends Error {}

/** The page is likely to be judged a failure, so a picture of it is wanted. */
function looksWrong(capture: Capture, url: string): boolean {
  if (capture.kind !== 'page') return capture.kind === 'failure' || (capture.kind === 'file' && capture.status >= 400);
  return (
    capture.status >= 400 || capture.content.hasPasswordField || Boolean(wallOf(capture, url) ?? blankBecause(capture))
  );
}

function failureOf(error: unknown, navigation: Navigation): FailureCapture {
  const failure = { kind: 'failure', fetchedBy } as const;
  if (error instanceof LostTabError)
    return { ...failure, reason: 'crash', message: error.message, blameless: error.isBlameless };
  if (error instanceof TooLargeError) return { ...failure, ...refusalFor(error) };
  if (error instanceof HookError) return { ...failure, reason: 'crash', message: error.message };
  if (!(error instanceof DeadlineError))
    return { ...failure, reason: 'crash', message: causeOf(error), blameless: true };
  const message = navigation.answer
    ? 'the page stopped responding, most likely in an endless script'
    : 'the server did not answer in time';
  return { ...failure, reason: 'timeout', message };
}

async function loadAndRead(tab: Tab, navigation: Navigation, { settings, launcher }: Means): Promise<Capture> {
  const deadline = Date.now() + settings.timeout;
  const error = await within(settings.timeout, tab.navigate(navigation.url));
  const { answer } = navigation;
  if (error) {
    // The gate cancels the navigations that it ends by itself, and gives their capture.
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
    return { kind: 'failure', fetchedBy, ...launcher.refusalFor(error, navigation.url) };
  }
  const { isUsable, cutShort } = await waitUntilReady(tab, { deadline, selector: settings.waitFor });
  if (!isUsable)
    return { kind: 'failure', fetchedBy, reason: 'timeout', message: `the page was still waiting for ${cutShort}` };
  return pageOf(tab, navigation, settings.extract, cutShort && `stopped waiting for ${cutShort}`);
}

async function pageOf(
  tab: Tab,
  navigation: Navigation,
  fields: Record<string, string>,
  cutShort?: string,
): Promise<Capture> {
  const { url, html, encoding, content, elements } = await readPage(tab, fields);
  const answered = { fetchedBy, url, status: 200, headers: {}, ...navigation.answer } as const;
  const to = refreshTarget(elements, answered.headers, { url, encoding });
  return to
    ? { kind: 'redirect', ...answered, to }
    : { kind: 'page', ...answered, html, content, isStatic: false, cutShort };
}

async function enrich(
  page: PageCapture,
  tab: Tab,
  navigation: Navigation,
  recorder: Recorder,
  means: Means,
): Promise<Capture> {
  const { settings, machine } = means;
  let capture: Capture = page;
  if (machine.onPage) {
    const hooked = (async (): Promise<unknown> => machine.onPage?.(tab.page))().catch((error: unknown) => {
      throw new HookError(`onPage threw: ${causeOf(error)}`);
    });
    await within(settings.timeout, hooked);
    await within(settings.timeout + READING_MS, waitUntilReady(tab, { deadline: Date.now() + settings.timeout }));
    capture = await within(settings.timeout, pageOf(tab, navigation, settings.extract, page.cutShort));
  }
  navigation.close();
  await recorder.pageRead();
  return capture;
}

async function visitIn(tab: Tab, visit: Visit, started: () => void, means: Means): Promise<Capture> {
  const { settings } = means;
  const recorder = await startRecording(tab, settings.snapshots);
  const navigation = tab.expect(visit.url, started);
  let capture: Capture;
  try {
    const loading = Promise.race([loadAndRead(tab, navigation, means), navigation.ended]);
    capture = await within(settings.timeout + READING_MS, tab.whileAlive(loading));
    if (capture.kind === 'page') {
      const page = { ...capture, diagnostics: tab.diagnostics() };
      capture = await tab.whileAlive(Promise.race([enrich(page, tab, navigation, recorder, means), navigation.ended]));
    }
  } catch (error) {
    capture = failureOf(await tab.causeOf(error), navigation);
  }
  navigation.close();
  if (capture.kind === 'failure') await tab.halt();
  capture = { ...capture, diagnostics: capture.diagnostics ?? tab.diagnostics() };
  const hasFailed = looksWrong(capture, visit.url) && !tab.isLost;
  if (hasFailed && capture.kind !== 'page') await tab.clearIfStale();
  return { ...capture, attachments: await recorder.finish(hasFailed) };
}

export async function loadInFull(visit: Visit, started: () => void, means: Means): Promise<Capture> {
  let tab: Tab | undefined;
  try {
    tab = await means.tabs.acquire(visit.url);
    return await visitIn(tab, visit, started, means);
  } catch (error) {
    if (means.launcher.failure) throw means.launcher.failure;
    if (error instanceof CrawlError) throw error;
    return { kind: 'failure', fetchedBy, reason: 'crash', message: causeOf(error), blameless: true };
  } finally {
    if (tab) means.tabs.release(tab);
  }
}
