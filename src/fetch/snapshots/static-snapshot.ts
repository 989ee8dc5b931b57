/** A page as it looks before it is explored, as HTML that needs no script, with its frames in their places. */
import { standalone, withFrames } from '../../extract/frames.js';
import type { Tab } from '../tab/tab.js';
import { inFrames, inPage } from './in-page.js';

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
