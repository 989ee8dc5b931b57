/** Takes the extra captures of one visit. */
import type { Attachments, Capture, Visit } from '../../model.js';
import { packExchanges } from '../../store/exchanges.js';
import { within } from '../deadline.js';
import type { RenderSettings } from '../settings.js';
import type { Tab } from '../tab/tab.js';
import { inPage } from './in-page.js';
import { Responses, scrubExchange } from './responses.js';
import {
  comparablePicture,
  holdForCapture,
  loadOtherSizes,
  pictureOfRecyclingList,
  release,
  screenshotOf,
  withPaneUnfolded,
} from './screenshot.js';
import { SecretWatch } from './secret-watch.js';
import { prepareForSnapshots, staticSnapshotOf } from './static-snapshot.js';
import { Trace } from './trace.js';

/** For a page that may hang. */
const EVIDENCE_MS = 5000;
/** For a page that has just been read. A tall picture takes seconds on a busy machine. */
const SNAPSHOT_MS = 45_000;

const RECORDINGS_MS = 30_000;

export interface Recorder {
  /** The page has been read, and is about to be explored. */
  pageRead(): Promise<void>;
  /** The visit is over, however it went. Never throws, and never waits long on a page that hangs. */
  finish(capture: Capture, hasFailed: boolean): Promise<Attachments>;
}

/** Called before the tab navigates. */
export async function startRecording(
  tab: Tab,
  visit: Visit,
  { identity, maxSize, snapshots: settings }: Pick<RenderSettings, 'identity' | 'maxSize' | 'snapshots'>,
): Promise<Recorder> {
  const { screenshot, mhtml, archive, pdf, audit, isForReplay, secretHeaders } = settings;
  if (isForReplay) await prepareForSnapshots(tab);
  const watch =
    settings.trace || archive ? await SecretWatch.start(tab, visit, { identity, snapshots: settings }) : undefined;
  const trace = settings.trace ? await Trace.start(tab) : undefined;
  const responses = archive ? new Responses(tab.cdp, secretHeaders) : undefined;
  const taken: { -readonly [kind in keyof Attachments]: Uint8Array } = {};
  /** A capture that cannot be had does not cost the page. */
  const tryFor = <T>(ms: number, work: Promise<T>): Promise<T | undefined> => within(ms, work).catch(() => undefined);

  async function takeSnapshots(): Promise<void> {
    await holdForCapture(tab, mhtml || archive || pdf || audit ? 'full' : screenshot || 'full');
    if (mhtml) taken.mhtml = Buffer.from((await tab.cdp.send('Page.captureSnapshot')).data);
    if (isForReplay) taken.snapshot = await staticSnapshotOf(tab);
    if (screenshot) taken.screenshot ??= await comparablePicture(tab, screenshot, settings);
    if (isForReplay && archive) await loadOtherSizes(tab);
    if (pdf) {
      const { data } = await tab.cdp.send('Page.printToPDF', { printBackground: true, preferCSSPageSize: true });
      taken.pdf = Buffer.from(data, 'base64');
    }
    await release(tab);
  }

  async function scrubbed(secrets: SecretWatch, capture: Capture, zip?: Buffer): Promise<Attachments> {
    await tryFor(EVIDENCE_MS, secrets.readCookies());
    const scrubber = secrets.stop(capture);
    const exchanges = responses?.exchanges.map((each) => scrubExchange(each, scrubber));
    return {
      archive: exchanges?.length ? packExchanges(exchanges) : undefined,
      snapshot: archive && taken.snapshot ? scrubber.bytes(taken.snapshot) : taken.snapshot,
      trace: zip && (await import('./trace-secrets.js')).scrubTrace(zip, secretHeaders, scrubber),
    };
  }

  return {
    async pageRead(): Promise<void> {
      if (trace) await tryFor(EVIDENCE_MS, trace.mark('The page as it was read'));
      if (!screenshot && !mhtml && !archive && !pdf) return;
      if (screenshot === 'full')
        taken.screenshot = await tryFor(SNAPSHOT_MS, tab.whileAlive(pictureOfRecyclingList(tab, settings)));
      const taking = screenshot === 'viewport' ? takeSnapshots() : withPaneUnfolded(tab, takeSnapshots);
      await tryFor(SNAPSHOT_MS, tab.whileAlive(taking));
      if (archive) await tryFor(SNAPSHOT_MS, tab.whileAlive(inPage(tab, 'loadRecordings', [maxSize, RECORDINGS_MS])));
    },

    async finish(capture, hasFailed): Promise<Attachments> {
      if (hasFailed)
        taken.screenshot ??= await tryFor(
          EVIDENCE_MS,
          tab.painted(() => screenshotOf(tab, 'viewport', settings)),
        );
      if (responses) await tryFor(EVIDENCE_MS, responses.stop());
      if (capture.kind === 'file' && !hasFailed) responses?.addFile(capture);
      if (trace) await tryFor(EVIDENCE_MS, trace.mark('The page at the end of the visit'));
      const zip = trace && (await tryFor(SNAPSHOT_MS, trace.stop()));
      trace?.endTurn();
      // What could not be scrubbed is not kept.
      if (watch) Object.assign(taken, await scrubbed(watch, capture, zip).catch(() => ({ snapshot: undefined })));
      return Object.fromEntries(Object.entries(taken).filter(([, bytes]) => bytes));
    },
  };
}
