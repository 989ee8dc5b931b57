/** Pictures of a tab's page, with the images that it loads only when they are scrolled to. */
import { isDeepStrictEqual } from 'node:util';
import type { ScreenshotArea } from '../../config/groups/captures.js';
import { withMasks } from '../../store/masks.js';
import type { SnapshotSettings } from '../snapshot-settings.js';
import type { Tab } from '../tab/tab.js';
import { inFrames, inPage } from './in-page.js';
import { type Frame, stepIn, stitch } from './stitch.js';

/** Beyond this, image viewers and Chromium's own surfaces give up. */
const TALLEST = 16_384;
const WIDEST = 4096;
const IMAGES_MS = 5000;

/** Loads what the page shows only when it is scrolled to, and stops what moves in it and in its frames. */
export async function holdForCapture(tab: Tab, area: ScreenshotArea): Promise<void> {
  await inPage(tab, 'load', [area === 'full' ? TALLEST : 0, IMAGES_MS]);
  await Promise.all([inPage(tab, 'still', []), inFrames(tab, 'still')]);
}

export const loadOtherSizes = (tab: Tab): Promise<void> => inPage(tab, 'loadOtherSizes', [IMAGES_MS]);

/** Undoes `holdForCapture`. */
export async function release(tab: Tab): Promise<void> {
  await Promise.all([inPage(tab, 'release', []), inFrames(tab, 'release')]);
}

/** Runs `work` in a window tall enough to show the whole of an app's scrolling pane, if it has one. */
export async function withPaneUnfolded(tab: Tab, work: () => Promise<void>): Promise<void> {
  const viewport = tab.page.viewportSize();
  const hidden = await inPage(tab, 'hiddenInPane', []);
  if (!hidden || !viewport) return work();
  const wasReusable = tab.isReusable;
  // If the page hangs meanwhile, the next one must not get this window.
  tab.isReusable = false;
  await tab.page.setViewportSize({ ...viewport, height: Math.min(viewport.height + hidden, TALLEST) });
  await work();
  await tab.page.setViewportSize(viewport);
  tab.isReusable = wasReusable && !tab.isLost;
}

type Screen = Pick<SnapshotSettings, 'device'>;

type Clip = Readonly<Record<'x' | 'y' | 'width' | 'height' | 'scale', number>>;

async function wholePage({ cdp }: Tab, { device }: Screen): Promise<Clip> {
  const density = device?.deviceScaleFactor ?? 1;
  const { width, height } = (await cdp.send('Page.getLayoutMetrics')).cssContentSize;
  return {
    x: 0,
    y: 0,
    width: Math.min(width, Math.floor(WIDEST / density)),
    height: Math.min(height, Math.floor(TALLEST / density)),
    scale: 1,
  };
}

async function pictureOf({ cdp, page }: Tab, { device }: Screen, clip?: Clip): Promise<Uint8Array> {
  // Playwright's session emulates the device, and a picture that another session takes would end that.
  if (device) return page.screenshot({ clip, fullPage: Boolean(clip), caret: 'initial', timeout: 0 });
  const { data } = await cdp.send('Page.captureScreenshot', { clip, captureBeyondViewport: Boolean(clip) });
  return Buffer.from(data, 'base64');
}

export async function screenshotOf(tab: Tab, area: ScreenshotArea, screen: Screen): Promise<Uint8Array> {
  if (area !== 'full') return pictureOf(tab, screen);
  const before = await wholePage(tab, screen);
  const picture = await pictureOf(tab, screen, before);
  // Chromium resizes the window to take it, after which a page may lay itself out to another size.
  const after = await wholePage(tab, screen);
  return isDeepStrictEqual(before, after) ? picture : pictureOf(tab, screen, after);
}

/** A whole picture of a page whose list recycles its rows, taken a window at a time. Nothing for any other page. */
export async function pictureOfRecyclingList(tab: Tab, screen: Screen): Promise<Uint8Array | undefined> {
  const box = await inPage(tab, 'recyclingBox', []);
  if (!box) return undefined;
  const density = screen.device?.deviceScaleFactor ?? 1;
  const end = Math.min(box.room, TALLEST / density - (tab.page.viewportSize()?.height ?? 0));
  const frames: Frame[] = [];
  for (let wanted = 0; wanted < end + stepIn(box); wanted += stepIn(box)) {
    const scrollTop = await inPage(tab, 'scrollBox', [Math.min(wanted, end)]);
    const advance = scrollTop - (frames.at(-1)?.scrollTop ?? 0);
    // The list has ended early, or has moved by itself.
    if (frames.length && (advance <= 0 || advance > 1.25 * stepIn(box))) break;
    frames.push({ scrollTop, picture: await pictureOf(tab, screen) });
  }
  await inPage(tab, 'scrollBox', [null]);
  return frames[0]?.scrollTop === 0 ? stitch(frames, box, density) : undefined;
}

/** A picture that says which of its areas a recrawl is not to compare. */
export async function comparablePicture(
  tab: Tab,
  area: ScreenshotArea,
  settings: Screen & Pick<SnapshotSettings, 'mask'>,
): Promise<Uint8Array> {
  await inPage(tab, 'beginPicture', [settings.mask]);
  const picture = await screenshotOf(tab, area, settings);
  return withMasks(picture, await inPage(tab, 'endPicture', [area === 'full']));
}
