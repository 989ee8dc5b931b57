import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { comparePictures } from '../../dist/recrawl/pictures.js';
import { withMasks } from '../../dist/store/masks.js';

/** Ten pixels wide, with a row for each shade of grey. */
function picture(...shades: number[]) {
  const png = new PNG({ width: 10, height: shades.length });
  for (const [row, shade] of shades.entries())
    png.data.fill(Buffer.from([shade, shade, shade, 255]), row * 40, row * 40 + 40);
  return PNG.sync.write(png);
}

test.each([
  ['the same', picture(255, 255, 255, 255), 0],
  ['rounded otherwise', picture(254, 254, 254, 254), 0],
  ['a pale shade', picture(245, 245, 245, 245), 1],
  ['half black', picture(0, 0, 255, 255), 0.5],
  ['taller', picture(255, 255, 255, 255, 255, 255, 255, 255), 0.5],
  ['half black under a mask', Buffer.from(withMasks(picture(0, 0, 255, 255), [[-5, -5, 10, 99]])), 0.25],
])('the share that differs between a white picture and one that is %s', (_name, other, share) => {
  const white = picture(255, 255, 255, 255);
  expect([comparePictures(white, other)?.share, comparePictures(other, white)?.share]).toEqual([share, share]);
});

test('a file that is cut short is not compared', () => {
  expect(comparePictures(picture(0), picture(0).subarray(0, 40))).toBeUndefined();
});
