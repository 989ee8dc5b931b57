/** The areas of a screenshot that a recrawl does not compare. They travel in the PNG file, as a text chunk. */
import { crc32 } from 'node:zlib';

/** In the picture's pixels. */
export type Area = readonly [left: number, top: number, width: number, height: number];

const LABEL = 'tEXtdowser-masks\0';
/** The signature and the header chunk, which must come first. */
const HEAD_BYTES = 33;

export function withMasks(png: Uint8Array, areas: readonly Area[]): Uint8Array {
  if (!areas.length) return png;
  const typed = Buffer.from(LABEL + JSON.stringify(areas));
  const chunk = Buffer.concat([Buffer.alloc(4), typed, Buffer.alloc(4)]);
  chunk.writeUInt32BE(typed.length - 4);
  chunk.writeUInt32BE(crc32(typed), chunk.length - 4);
  return Buffer.concat([png.subarray(0, HEAD_BYTES), chunk, png.subarray(HEAD_BYTES)]);
}

export function masksOf(png: Buffer): Area[] {
  const start = HEAD_BYTES + 4;
  if (png.toString('latin1', start, start + LABEL.length) !== LABEL) return [];
  return JSON.parse(png.toString('latin1', start + LABEL.length, start + 4 + png.readUInt32BE(HEAD_BYTES)));
}
