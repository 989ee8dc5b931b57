/** A video or a recording, which Markdown can only link to. Pure. */
import { type Element, isTag } from 'domhandler';
import { findOne } from 'domutils';

export interface Embed {
  readonly url: string;
  readonly label: string;
  /** Its own words are only those of a player's buttons. */
  readonly isPlayer: boolean;
}

const isRecording = ({ name }: Element): boolean => name === 'video' || name === 'audio';

/** A frame that may fill the screen shows a video, a map or slides. An advertisement may not. */
export function embedOf(element: Element, base: string): Embed | undefined {
  const { name, attribs, children } = element;
  const mayFillScreen =
    name === 'iframe' && ('allowfullscreen' in attribs || /fullscreen|picture-in-picture/.test(attribs.allow ?? ''));
  const isPlayer =
    isRecording(element) || (name === 'iframe' && findOne(isRecording, children) !== null && mayFillScreen);
  if (!isPlayer && !mayFillScreen && !(name === 'iframe' && findOne(isRecording, children))) return undefined;
  const source = children.filter(isTag).find((child) => child.name === 'source')?.attribs.src;
  const address = attribs['data-src'] || attribs.src || source;
  const url = address ? URL.parse(address, base)?.href : undefined;
  if (!url?.startsWith('http')) return undefined;
  return { url, label: attribs.title || attribs['aria-label'] || (name === 'audio' ? 'Audio' : 'Video'), isPlayer };
}
