/** Takes the extra captures of one visit. */
import type { Attachments } from '../../model.js';
import { within } from '../deadline.js';
import type { Tab } from '../tab/tab.js';
import type { SnapshotSettings } from './settings.js';

const EVIDENCE_MS = 5000;

export interface Recorder {
  /** The page has been read, and is about to be explored. */
  pageRead(): Promise<void>;
  /** The visit is over, however it went. Never throws, and never waits long on a page that hangs. */
  finish(hasFailed: boolean): Promise<Attachments>;
}

/** Called before the tab navigates. */
export async function startRecording(tab: Tab, _settings: SnapshotSettings): Promise<Recorder> {
  return {
    async pageRead(): Promise<void> {},
    async finish(hasFailed): Promise<Attachments> {
      if (!hasFailed) return {};
      const shot = await within(EVIDENCE_MS, tab.cdp.send('Page.captureScreenshot')).catch(() => undefined);
      return shot ? { screenshot: Buffer.from(shot.data, 'base64') } : {};
    },
  };
}
