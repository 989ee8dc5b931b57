/** Reads a tab's page, with its frames in their places, as one document. */
import type { Extraction } from '../../config/extraction.js';
import { type Reading, readHtml, type Source } from '../../content/page.js';
import { Frames, prepare } from './frames.js';
import type { Tab } from './tab.js';
import { GoneDocumentError } from './worlds.js';

export interface PageReading extends Omit<Source, 'baseUrl'>, Reading {
  /** The HTML before its frames were written into it, and those frames. Exploring goes on from them. */
  readonly ownHtml: string;
  readonly frames: Frames;
  readonly extraction?: Extraction;
}

export async function readPage(tab: Tab, extraction?: Extraction): Promise<PageReading> {
  const { main } = tab.worlds;
  if (!main) throw new GoneDocumentError('the page has no document');
  const frames = new Frames(tab);
  const [{ url, baseUrl, encoding }] = await Promise.all([prepare(tab, main), frames.readNew()]);
  const ownHtml = await tab.worlds.html(main);
  const source = { url, baseUrl, encoding, html: frames.writtenInto(ownHtml) };
  return { ...source, ...readHtml(source, extraction), ownHtml, frames, extraction };
}
