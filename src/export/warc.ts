import { archiveEntries } from './archive/entries.js';
import type { Selection } from './selection.js';

/** A record a chunk. */
export function* warc(selection: Selection): Generator<Uint8Array> {
  for (const { bytes } of archiveEntries(selection)) yield bytes;
}
