/** Tells a page's own content from the menus around it. */
import { type AnyNode, type Element, isTag, isText } from 'domhandler';
import { NOTES, UNSEEN } from './notes.js';

const MENU_ROLES = /^(navigation|banner|contentinfo|complementary|menu|menubar|search)$/;
const named = (words: string): RegExp =>
  new RegExp(`(^|\\s)((site|main|top|side|left|global|page)[-_]?)?(${words})(\\s|$)`, 'i');
const FRAME_NAMES = named('breadcrumbs?|footer|masthead|navheader|navfooter');
/** A restaurant has a menu too, so these names count only where the text is mostly links. */
const LINK_LIST_NAMES = named('nav([-_]?(bar|tree|path|list|links))?|navigation|menu|sidebar');
const OUTER_ONLY = new Set(['header', 'footer', 'aside']);
const CONTROLS = /^(a|button|label|select|summary)$/;

export const isMain = ({ name, attribs }: Element): boolean => name === 'main' || attribs.role === 'main';

/** A dialog that a control of the content opened is content, though it stands outside the main element. */
export const isContentOverlay = ({ attribs }: Element): boolean => attribs[NOTES.overlay] === 'content';

/** The characters in links and other controls count twice, and the rest count against them. */
function linkBalance(node: AnyNode, inControl: boolean): number {
  if (isText(node)) return node.data.trim().length * (inControl ? 2 : -1);
  if (!isTag(node) || UNSEEN.has(node.name)) return 0;
  const isControl = inControl || CONTROLS.test(node.name) || 'onclick' in node.attribs;
  return node.children.reduce((sum, child) => sum + linkBalance(child, isControl), 0);
}

/** `inContent` is true within `<main>` or `<article>`, where a header or an aside belongs to the content. */
export function isMenu(element: Element, inContent: boolean): boolean {
  const { name, attribs } = element;
  if (name === 'nav' || MENU_ROLES.test(attribs.role ?? '') || attribs[NOTES.overlay] === 'menu') return true;
  if (inContent || name === 'body' || name === 'html') return false;
  if (OUTER_ONLY.has(name)) return true;
  if (!/^(div|ul|table)$/.test(name)) return false;
  const names = `${attribs.id ?? ''} ${attribs.class ?? ''}`;
  return FRAME_NAMES.test(names) || (LINK_LIST_NAMES.test(names) && linkBalance(element, false) >= 0);
}

export function standsInMenu(element: Element): boolean {
  const { parent } = element;
  return !isMain(element) && (isMenu(element, false) || (parent !== null && isTag(parent) && standsInMenu(parent)));
}

/** By the elements around it alone: it stands in the main element, or in no header, footer or menu where there is none. */
export function standsInContent(element: Element, pageHasMain: boolean): boolean {
  for (let outer = element.parent; outer; outer = outer.parent) {
    if (!isTag(outer)) continue;
    if (isMain(outer) || (!pageHasMain && outer.name === 'article')) return true;
    if (outer.name === 'nav' || (!pageHasMain && OUTER_ONLY.has(outer.name))) return false;
  }
  return !pageHasMain;
}
