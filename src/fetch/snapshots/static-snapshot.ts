/** A page as it looks before it is explored, as HTML that needs no script, with its frames in their places. */
import { standalone, withFrames } from '../../extract/frames.js';
import type { Tab } from '../tab/tab.js';
import { bundled } from '../tab/worlds.js';
import { inFrames, inPage } from './in-page.js';

const prepared = new WeakSet<Tab>();

/** Call before the tab navigates. */
export async function prepareForSnapshots(tab: Tab): Promise<void> {
  if (prepared.has(tab)) return;
  prepared.add(tab);
  await tab.whileAlive(tab.cdp.send('Page.addScriptToEvaluateOnNewDocument', { source: bundled('style-notes') }));
}

export async function staticSnapshotOf(tab: Tab): Promise<Uint8Array> {
  const frames = await inFrames(tab, 'snapshot');
  const composed = (html: string): string =>
    withFrames(html, (name) => {
      const frame = frames.get(name);
      frames.delete(name);
      return frame && standalone(composed(frame.html), frame);
    });
  return Buffer.from(`\uFEFF${composed((await inPage(tab, 'snapshot', [])).html)}`);
}
