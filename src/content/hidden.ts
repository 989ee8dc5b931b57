/** Markup that is not displayed is no content, unless something on the page stands for it, as a tab does for its panel. Pure. */
import { type AnyNode, type Element, isTag } from 'domhandler';
import { findOne, nextElementSibling, prevElementSibling, textContent } from 'domutils';
import { defaultDisplay, NOTES } from '../extract/notes.js';
import { namesOf } from './landmarks.js';
import { measurer, PARAGRAPH_BYTES } from './measure.js';

const POPUP_ROLE = /dialog|menu|listbox|tooltip/;
const POPUP_NAME = /modal|dialog|popup|dropdown|tooltip|toast/i;
const PANEL_NAME =
  /(^|[\s_-])(tabs?|tabbed|tab-?(pane|panel|content)\w*|slide|carousel|accordion|collaps\w+|spoiler)($|[\s_-])/i;
/** The attributes by which a control names the element that it shows. */
const TARGET_ATTRIBUTES = ['aria-controls', 'href', 'data-target', 'data-bs-target'];
/** A few words after a button are more often its "Copied" than its panel. */
const MIN_FOLD_BYTES = 40;

export function isUndisplayed({ name, attribs }: Element): boolean {
  if (NOTES.hidden in attribs || attribs[NOTES.display] === 'none') return true;
  if (attribs.hidden !== undefined) return attribs.hidden !== 'until-found';
  return name === 'dialog'
    ? !('open' in attribs)
    : attribs.style !== undefined && /display:\s*none/.test(attribs.style);
}

const isHeading = (element: Element | null): boolean => /^(h[2-6]|dt)$/.test(element?.name ?? '');

const isToggle = ({ name, attribs }: Element): boolean =>
  /^(button|label)$/.test(name) ||
  attribs.role === 'button' ||
  'aria-expanded' in attribs ||
  'onclick' in attribs ||
  (name === 'a' && /^(#$|javascript:)/.test(attribs.href ?? '#'));

const isTabBar = ({ name, attribs }: Element): boolean =>
  attribs.role === 'tablist' || attribs.role === 'tab' || (name === 'input' && attribs.type === 'radio');

const isPopup = (element: Element): boolean =>
  element.name === 'dialog' || POPUP_ROLE.test(element.attribs.role ?? '') || POPUP_NAME.test(namesOf(element));

/** A fold may show a few words such as "Expand" in one of its two states. */
const isFoldLabel = (element: Element): boolean =>
  (element.parent as Element | null)?.name === 'summary' && Buffer.byteLength(textContent(element)) < MIN_FOLD_BYTES;

export class HiddenMarkup {
  readonly #sizeOf = measurer();
  readonly #hasTabs = new Map<AnyNode, boolean>();
  #targets?: Set<string>;

  constructor(private readonly elements: readonly Element[]) {}

  has(element: Element): boolean {
    const wasShown = NOTES.shown in element.attribs;
    if (!wasShown && !isUndisplayed(element)) return false;
    if (wasShown && isFoldLabel(element)) return true;
    const { prose } = this.#sizeOf(element);
    // A pop-up that says little asks a question or offers a choice.
    if (isPopup(element)) return !wasShown || prose < PARAGRAPH_BYTES;
    return !wasShown && !this.#isPanel(element) && !this.#isFold(element) && !this.#isWholePage(prose);
  }

  #isPanel(element: Element): boolean {
    const { name, attribs, parent } = element;
    if (attribs.role === 'tabpanel' || (attribs.id && this.#isTarget(attribs.id))) return true;
    if (!parent || !isTag(parent)) return false;
    // A filter or a pager hides some of a list's rows, and a fold hides all but the first.
    if (/^(tr|tbody|li)$/.test(name)) return !isPopup(parent);
    if (defaultDisplay(name) !== 'block' && !name.includes('-')) return false;
    if (parent.name === 'details' || [element, parent].some((each) => PANEL_NAME.test(namesOf(each)))) return true;
    const hasTwin = parent.children.some((each) => each !== element && isTag(each) && each.name === name);
    return hasTwin && [parent, parent.parent].some((box) => box && this.#holdsTabs(box));
  }

  #isFold(element: Element): boolean {
    const [before, after] = [prevElementSibling(element), nextElementSibling(element)];
    if (isHeading(before) && (!after || isHeading(after)) && defaultDisplay(element.name) === 'block') return true;
    if (Buffer.byteLength(textContent(element).trim()) < MIN_FOLD_BYTES) return false;
    // The button is all that its box holds, or it comes right after, as "Read more" does.
    const toggle = before && (isToggle(before) ? before : findOne(isToggle, before.children));
    const isToggled = toggle && textContent(toggle).trim() === textContent(before).trim() && textContent(before).trim();
    return Boolean(isToggled || (after && isToggle(after) && this.#sizeOf(element).prose >= PARAGRAPH_BYTES));
  }

  /** Some pages hide themselves until a script, which may never come, has run. */
  #isWholePage(prose: number): boolean {
    const body = this.elements.find(({ name }) => name === 'body');
    return prose >= PARAGRAPH_BYTES && body !== undefined && 3 * prose > 2 * this.#sizeOf(body).prose;
  }

  #isTarget(id: string): boolean {
    this.#targets ??= new Set(
      this.elements.flatMap(({ attribs }) =>
        TARGET_ATTRIBUTES.flatMap((name) => attribs[name]?.replace(/^#/, '').split(' ') ?? []),
      ),
    );
    return this.#targets.has(id);
  }

  /** A bar of tabs stands among the box's children, or within the first of them. */
  #holdsTabs(box: AnyNode): boolean {
    if (!this.#hasTabs.has(box)) {
      const children = 'children' in box ? box.children.filter(isTag) : [];
      this.#hasTabs.set(box, [...children, ...(children[0]?.children.filter(isTag) ?? [])].some(isTabBar));
    }
    return this.#hasTabs.get(box) as boolean;
  }
}
