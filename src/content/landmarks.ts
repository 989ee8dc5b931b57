/** The parts that a page's markup names: its main element, and the menus around it. Pure. */
import type { Element } from 'domhandler';
import { findAll } from 'domutils';
import { NOTES } from '../extract/notes.js';
import { measurer } from './measure.js';

const MENU_ROLES = /^(navigation|banner|contentinfo|complementary|menu|menubar|search)$/;
const named = (words: string): RegExp =>
  new RegExp(`(^|\\s)((site|main|top|side|left|global|page)[-_]?)?(${words})(\\s|$)`, 'i');
const FRAME_NAMES = named('breadcrumbs?|footer|masthead|navheader|navfooter');
/** A restaurant has a menu too, so these names count only where the text is mostly links. */
const LINK_LIST_NAMES = named('nav([-_]?(bar|tree|path|list|links))?|navigation|menu|sidebar');
const OUTER_ONLY = /^(header|footer|aside)$/;
const TABLE_OF_CONTENTS = /(^|[\s_-])(toc|table-?of-?contents)([\s_-]|$)/i;
/** Room for "On this page". */
const CAPTION_BYTES = 30;

export const namesOf = ({ attribs }: Element): string => `${attribs.id ?? ''} ${attribs.class ?? ''}`;

export const isMain = ({ name, attribs }: Element): boolean => name === 'main' || attribs.role === 'main';

/** A dialog that a control of the content opened is content, though it stands outside the main element. */
export const isContentOverlay = ({ attribs }: Element): boolean => attribs[NOTES.overlay] === 'content';

/** A box that is named so, and has nothing but a caption and links to places in one page. It repeats the headings. */
function isTableOfContents(element: Element, names: string): boolean {
  if (!TABLE_OF_CONTENTS.test(names) || /^(a|li|span|h\d)$/.test(element.name)) return false;
  const hrefs = findAll(({ name }) => name === 'a', element.children).map(({ attribs }) => attribs.href ?? '');
  const isOnePage = new Set(hrefs.map((href) => href.split('#')[0])).size <= 1;
  const { prose, links } = measurer()(element);
  // A folded one has only its button yet.
  const hasEntries = hrefs.length ? hrefs.every((href) => /#[^/!]/.test(href)) : !prose && links < CAPTION_BYTES;
  return isOnePage && hasEntries && prose < CAPTION_BYTES;
}

/** `inContent` is true within `<main>` or `<article>`, where a header or an aside belongs to the content. */
export function isMenu(element: Element, inContent: boolean): boolean {
  const { name, attribs } = element;
  if (name === 'nav' || MENU_ROLES.test(attribs.role ?? '') || attribs[NOTES.overlay] === 'menu') return true;
  if (!inContent && OUTER_ONLY.test(name)) return true;
  if (!/^(div|ul|ol|table|aside|details|section)$/.test(name) || !(attribs.id || attribs.class)) return false;
  const names = namesOf(element);
  if (isTableOfContents(element, names)) return true;
  if (inContent || !/^(div|ul|table)$/.test(name)) return false;
  if (!LINK_LIST_NAMES.test(names)) return FRAME_NAMES.test(names);
  const { prose, links } = measurer()(element);
  return FRAME_NAMES.test(names) || 2 * links >= prose;
}
