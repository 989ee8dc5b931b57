/** Tells a page's own content from the menus around it. */
import type { Element } from 'domhandler';

const MENU_ROLES = /^(navigation|banner|contentinfo|complementary|menu|menubar|search)$/;
const MENU_NAMES =
  /(^|\s)((site|main|top|global|page)[-_]?)?(nav|navbar|navigation|menu|sidebar|breadcrumbs?|footer|masthead|navheader|navfooter)(\s|$)/i;
const OUTER_ONLY = new Set(['header', 'footer', 'aside']);

export const isMain = ({ name, attribs }: Element): boolean => name === 'main' || attribs.role === 'main';

/** `inContent` is true within `<main>` or `<article>`, where a header or an aside belongs to the content. */
export function isMenu({ name, attribs }: Element, inContent: boolean): boolean {
  if (name === 'nav' || MENU_ROLES.test(attribs.role ?? '')) return true;
  if (inContent || name === 'body' || name === 'html') return false;
  if (OUTER_ONLY.has(name)) return true;
  return /^(div|ul|table)$/.test(name) && (MENU_NAMES.test(attribs.id ?? '') || MENU_NAMES.test(attribs.class ?? ''));
}
