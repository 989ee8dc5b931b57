/** How two screenshots of a page differ. Pure. */
import { createRequire } from 'node:module';
import pixelmatch from 'pixelmatch';
import type { PNG } from 'pngjs';
import { type Area, masksOf } from '../store/masks.js';

export interface PictureDifference {
  /** Of the pixels, from 0 to 1. */
  readonly share: number;
  /** The first row of pixels that differs, counted from the top. */
  readonly top: number;
  /** A PNG file: the page in pale grey, and what differs in red. */
  picture(): Buffer;
}

/** On pixelmatch's scale from 0 to 1. It passes the rounding of a gradient, and not a change of shade that shows. */
const COLOUR_TOLERANCE = 0.02;
const RED = Buffer.from([255, 0, 0, 255]);
/** Fills what one picture lacks of the other's size, in a colour that pages do not end in. */
const BEYOND_THE_EDGE = Buffer.from([255, 0, 255, 255]);

/** A byte for each pixel: 1 within an area, and 0 elsewhere. */
function pixelsIn(areas: readonly Area[], width: number, height: number): Uint8Array {
  const pixels = new Uint8Array(width * height);
  const column = (x: number): number => Math.min(Math.max(x, 0), width);
  for (const [left, top, across, down] of areas) {
    for (let y = Math.max(top, 0); y < Math.min(top + down, height); y++)
      pixels.fill(1, y * width + column(left), y * width + column(left + across));
  }
  return pixels;
}

/** Undefined if either is no whole PNG file. */
export function comparePictures(before: Buffer, after: Buffer): PictureDifference | undefined {
  const png: typeof PNG = createRequire(import.meta.url)('pngjs').PNG;
  let pictures: PNG[];
  try {
    pictures = [before, after].map((bytes) => png.sync.read(bytes));
  } catch {
    return undefined;
  }
  const width = Math.max(...pictures.map((each) => each.width));
  const height = Math.max(...pictures.map((each) => each.height));
  const [a, b] = pictures.map((picture) => {
    const whole = new png({ width, height });
    whole.data.fill(BEYOND_THE_EDGE);
    png.bitblt(picture, whole, 0, 0, picture.width, picture.height, 0, 0);
    return whole.data;
  }) as [Buffer, Buffer];
  const ignoreMask = pixelsIn([...masksOf(before), ...masksOf(after)], width, height);
  const difference = new png({ width, height });
  const options = { threshold: COLOUR_TOLERANCE, alpha: 0.2, ignoreMask };
  const differing = pixelmatch(a, b, difference.data, width, height, options);
  const top = Math.max(0, Math.floor(difference.data.indexOf(RED) / 4 / width));
  return { top, share: differing / (width * height), picture: () => png.sync.write(difference, { filterType: 2 }) };
}
