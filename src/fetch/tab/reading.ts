/** Reads a tab's page and its frames, and leaves them unchanged. */
import { mergeContent, type Reading, readHtml, type Source } from '../../extract/content.js';
import { LIMITS, TooLargeError } from '../../limits.js';
import type { Content } from '../../model.js';
import type { Tab } from './tab.js';
import { GoneDocumentError, type World } from './worlds.js';

export type PageReading = Source & Reading;

async function sourceOf({ worlds }: Tab, world: World | undefined): Promise<Source> {
  if (!world) throw new GoneDocumentError('the page has no document');
  const { elements, chars, ...place } = await worlds.call(world, 'describe');
  if (elements > LIMITS.domElements) throw new TooLargeError(`it has more than ${LIMITS.domElements} elements`);
  if (chars > LIMITS.renderedChars) throw new TooLargeError(`it renders more than ${LIMITS.renderedChars} characters`);
  return { ...place, html: await worlds.html(world) };
}

/** A frame that has gone, failed to load or is past a limit costs only itself. */
async function frameContents(tab: Tab): Promise<Content[]> {
  const read = async (world: World): Promise<Content[]> => {
    const source = await sourceOf(tab, world);
    return source.url.startsWith('chrome-error:') ? [] : [readHtml(source).content];
  };
  const frames = tab.worlds.frames.slice(0, LIMITS.framesPerPage);
  return (await Promise.all(frames.map((world) => read(world).catch(() => [])))).flat();
}

export async function readPage(tab: Tab, fieldRules: Readonly<Record<string, string>>): Promise<PageReading> {
  const [source, frames] = await Promise.all([sourceOf(tab, tab.worlds.main), frameContents(tab)]);
  const { content, elements } = readHtml(source, fieldRules);
  return { ...source, elements, content: mergeContent(content, frames) };
}
