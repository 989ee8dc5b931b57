/** Joins pictures of one window, taken as a box in it was scrolled, into a picture of the whole box. Pure. */
import { createRequire } from 'node:module';
import type { PNG } from 'pngjs';
import type { RecyclingBox } from '../page/captures/recycling.js';

export interface Frame {
  /** How far the box was scrolled, in CSS pixels. */
  readonly scrollTop: number;
  readonly picture: Uint8Array;
}

/** The frames overlap, and each gives the rows near its middle, which no sticky header or footer covers. */
export const stepIn = ({ top, bottom }: RecyclingBox): number => Math.ceil((bottom - top) / 2);

/** `density` is the number of a picture's pixels to a CSS pixel. */
export function stitch(frames: readonly Frame[], { top, bottom }: RecyclingBox, density: number): Uint8Array {
  const png: typeof PNG = createRequire(import.meta.url)('pngjs').PNG;
  const pixels = (length: number): number => Math.round(length * density);
  const offsets = frames.map(({ scrollTop }) => pixels(scrollTop));
  const seam = pixels(top + 0.75 * (bottom - top));
  let whole: PNG | undefined;
  let done = 0;
  for (const [index, { picture }] of frames.entries()) {
    const frame = png.sync.read(Buffer.from(picture));
    const offset = offsets[index] ?? 0;
    whole ??= new png({ width: frame.width, height: frame.height + (offsets.at(-1) ?? 0) });
    const end = offset + (index === frames.length - 1 ? frame.height : seam);
    png.bitblt(frame, whole, 0, done - offset, frame.width, end - done, 0, done);
    done = end;
  }
  return png.sync.write(whole as PNG);
}
