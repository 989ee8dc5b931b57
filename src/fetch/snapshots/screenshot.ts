/** Pictures of a tab's page, with the images that it loads only when they are scrolled to. */
import type { ScreenshotArea } from '../../config/groups/captures.js';
import type { LazyImages } from '../page/lazy-images.js';
import type { Tab } from '../tab/tab.js';
import { bundled } from '../tab/worlds.js';

/** Beyond this, image viewers and Chromium's own surfaces give up. */
const TALLEST = 16_384;
const WIDEST = 4096;
const IMAGES_MS = 5000;

let script: string | undefined;

async function inPage<Name extends keyof LazyImages>(
  { worlds }: Tab,
  name: Name,
  ...args: Parameters<LazyImages[Name]>
): Promise<Awaited<ReturnType<LazyImages[Name]>>> {
  script ??= bundled('lazy-images');
  const { value } = await worlds.evaluate(worlds.main, `${script};dowserImages.${name}(${args})`);
  return value as Awaited<ReturnType<LazyImages[Name]>>;
}

export const loadLazyImages = (tab: Tab, area: ScreenshotArea): Promise<void> =>
  inPage(tab, 'load', area === 'full' ? TALLEST : 0, IMAGES_MS);

/** Undoes what `loadLazyImages` did to keep things in sight. */
export const releaseStyles = (tab: Tab): Promise<void> => inPage(tab, 'release');

/** Runs `work` in a window tall enough to show the whole of an app's scrolling pane, if it has one. */
export async function withPaneUnfolded(tab: Tab, work: () => Promise<void>): Promise<void> {
  const viewport = tab.page.viewportSize();
  const hidden = await inPage(tab, 'hiddenInPane');
  if (!hidden || !viewport) return work();
  const wasReusable = tab.isReusable;
  // If the page hangs meanwhile, the next one must not get this window.
  tab.isReusable = false;
  await tab.page.setViewportSize({ ...viewport, height: Math.min(viewport.height + hidden, TALLEST) });
  await work();
  await tab.page.setViewportSize(viewport);
  tab.isReusable = wasReusable && !tab.isLost;
}

export async function screenshotOf({ cdp }: Tab, area: ScreenshotArea): Promise<Uint8Array> {
  const size = area === 'full' ? (await cdp.send('Page.getLayoutMetrics')).cssContentSize : undefined;
  const clip = size && {
    x: 0,
    y: 0,
    width: Math.min(size.width, WIDEST),
    height: Math.min(size.height, TALLEST),
    scale: 1,
  };
  const { data } = await cdp.send('Page.captureScreenshot', { clip, captureBeyondViewport: Boolean(clip) });
  return Buffer.from(data, 'base64');
}
