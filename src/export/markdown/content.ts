/** Cuts a page down to its content. In doubt, text stays. */
import { type AnyNode, type Element, isTag, isText } from 'domhandler';
import { findAll, findOne, textContent } from 'domutils';
import { isFrame } from '../../extract/frames.js';
import { isContentOverlay, isMain, isMenu } from '../../extract/regions.js';

const LINE_HOLDERS = /^(body|div|p|li|ul|ol|dl|dt|dd|tr|table|section|form|h\d)$/;
const OVERLAY = /dialog|modal|cookie|consent/i;
/** Outside the main element, this much text that is not links is content too. In bytes, as Chinese says more a character. */
const PROSE_BYTES = 200;
const TABLE_OF_CONTENTS = /(^|[\s_-])(toc|table-?of-?contents)([\s_-]|$)/i;
const CAPTION_BYTES = 30;

function proseIn(node: AnyNode): number {
  if (isText(node)) return Buffer.byteLength(node.data.trim());
  return isTag(node) && node.name !== 'a' ? node.children.reduce((sum, child) => sum + proseIn(child), 0) : 0;
}

/** A frame's main element is not the page's. */
const hasWithin = (test: (element: Element) => boolean, element: Element): boolean =>
  test(element) || (!isFrame(element) && element.children.some((child) => isTag(child) && hasWithin(test, child)));
const isContent = (element: Element): boolean => isMain(element) || isContentOverlay(element);
const holdsMain = (element: Element): boolean => hasWithin(isContent, element);

/** A box that is named as a table of contents, and has little but links to places in a page. It repeats the headings. */
function isTableOfContents(element: Element): boolean {
  if (!TABLE_OF_CONTENTS.test(`${element.attribs.id} ${element.attribs.class}`)) return false;
  const links = findAll(({ name }) => name === 'a', element.children).map(({ attribs }) => attribs.href ?? '');
  const isOnePage = new Set(links.map((href) => href.split('#')[0])).size === 1;
  return isOnePage && links.every((href) => /#[^/!]/.test(href)) && proseIn(element) < CAPTION_BYTES;
}

function dropMenus(parent: Element, inContent: boolean): void {
  parent.children = parent.children.filter((node) => {
    if (!isTag(node)) return true;
    if ((isMenu(node, inContent) || isTableOfContents(node)) && !holdsMain(node)) return false;
    // A sidebar within the main element has a menu, and nothing but links around it.
    const hadMenu = node.name === 'aside' && findOne((each) => isMenu(each, true), node.children);
    dropMenus(node, inContent || isContent(node) || node.name === 'article');
    return !hadMenu || proseIn(node) > 0;
  });
}

function dropAroundMain(parent: Element): void {
  parent.children = parent.children.filter((node) => {
    if (!isTag(node)) return proseIn(node) >= PROSE_BYTES;
    const { name, attribs } = node;
    if (!holdsMain(node))
      return proseIn(node) >= PROSE_BYTES && !OVERLAY.test([name, attribs.role, attribs.id, attribs.class].join());
    if (!isContent(node)) dropAroundMain(node);
    return true;
  });
}

/** Drops the first block of links that spells each of the lines. */
function dropLines(body: Element, lines: Iterable<string>): void {
  const unspaced = (text: string): string => text.replace(/\s+/g, '');
  const left = new Set([...lines].map(unspaced));
  const seen = new Set<AnyNode>();
  for (const link of left.size ? findAll(({ name }) => name === 'a', body.children) : []) {
    let block = link.parent;
    while (block && isTag(block) && !LINE_HOLDERS.test(block.name)) block = block.parent;
    if (!block || seen.has(block)) continue;
    seen.add(block);
    const line = block.children.filter((node) => !isTag(node) || !LINE_HOLDERS.test(node.name));
    if (left.delete(unspaced(textContent(line))))
      block.children = block.children.filter((node) => !line.includes(node));
  }
}

/** `menus` are the lines of the site's unmarked menus. False if nothing is left. */
export function keepContent(body: Element, menus: Iterable<string>): boolean {
  dropMenus(body, false);
  if (hasWithin((element) => isMain(element) && textContent(element).trim() !== '', body)) dropAroundMain(body);
  else dropLines(body, menus);
  return textContent(body).trim() !== '';
}
