/** Finds the elements that a person could press to see or reach more. */
import { NOTES } from '../../../../extract/notes.js';
import { isPageNumber, leadsOnward } from '../../../../text/pager-labels.js';
import { findUpwards, parentOf, startOfText } from '../tree.js';
import { leadsBack, wouldChangeSomething } from './labels.js';
import { listensFor, listensForAll, reachesListener } from './listeners.js';
import { cachedWhileUnchanged, finderOf } from './view.js';

/**
 * `open` unfolds something; `onward` looks like "more" or "next"; `page` picks a page of a list; `switch` picks a tab or
 * an option; `back` closes a view; `chosen` was named by `--click`.
 */
export type Role = 'plain' | 'hover' | 'open' | 'onward' | 'page' | 'switch' | 'back' | 'chosen';

export interface Control {
  /** The element's number in this page. */
  readonly id: number;
  /** Alike for controls that one piece of a template made. */
  readonly kind: string;
  readonly label: string;
  /** The text around it, which tells it from others of its kind and label even after it is drawn anew. */
  readonly place: string;
  readonly role: Role;
  /** Which option of a `select`. */
  readonly option?: number;
  /** It is open or selected already. */
  readonly isOn: boolean;
  readonly isHidden: boolean;
  readonly inMenu: boolean;
  readonly inDialog: boolean;
  /** It opens a menu or a list to choose from, and no panel. */
  readonly hasPopup: boolean;
  /** It declares itself as showing more: it is a fold, a tab or a pager, or the user has named it. */
  readonly showsMore: boolean;
  /** Its markup says what it shows, so that this counts as content with no press. */
  readonly namesPanel: boolean;
  /** It is drawn as a button, which acts, where a link or a row leads somewhere. */
  readonly isButton: boolean;
  /** It belongs to a form that is sent by POST, and is no fold or tab. */
  readonly inPostForm: boolean;
}

const PRESSABLE =
  'button, input:is([type=button], [type=image]), [aria-expanded], [aria-haspopup], [data-href], [data-url], [data-link], :is([role=button], [role=link], [role=tab], [role^=menuitem], [role=treeitem], [role=option])';
const NEVER =
  'html, body, form, label, textarea, option, [role=tooltip], input:not([type=button], [type=image], [type=radio]), video, audio, iframe, [contenteditable], [download], [role=checkbox], [role=switch], [type=reset]';
const OFF = ':disabled, [aria-disabled=true], .disabled';
const MENUS =
  'nav, header, footer, [role=navigation], [role=banner], [role=menubar], div:is(#sidebar, #side-nav, .side-nav)';
const TYPED_INTO = 'textarea, input:is([type=password], [type=email], [type=tel], [type=file])';
const STATE_NAME = /active|current|select|open|close|expand|collaps|focus|hover|disabled|loading|odd|even|first|last/i;
/** An element that listens and holds more than this is listening on behalf of what is in it. */
const MOST_PARTS = 60;
export const MOST_OPTIONS = 100;

const elements: Element[] = [];
const ids = new WeakMap<Element, number>();
const pointers = new WeakMap<Element, boolean>();

export const elementOf = (id: number): Element | undefined => elements[id];

export function idOf(element: Element): number {
  if (!ids.has(element)) ids.set(element, elements.push(element) - 1);
  return ids.get(element) as number;
}

function styleName(element: Element | null): string {
  if (!element) return '';
  const names = [...element.classList].filter((name) => !STATE_NAME.test(name)).slice(0, 2);
  return [element.localName, element.role ?? '', ...names].join('.').replace(/\d+/g, '0');
}

export const kindOf = cachedWhileUnchanged((element) => `${styleName(parentOf(element))}>${styleName(element)}`);

function showsPointer(element: Element | null): boolean {
  if (!element) return false;
  if (!pointers.has(element)) pointers.set(element, getComputedStyle(element).cursor === 'pointer');
  return pointers.get(element) as boolean;
}

/** A link that leads somewhere by itself is crawled, not pressed. So is one to a part of the page that is on show. */
function isTrueLink(element: Element): boolean {
  const href = element.matches('a, area') ? element.getAttribute('href')?.trim() : undefined;
  if (!href || /^(#!?$|javascript:)/i.test(href)) return false;
  if (!/^#[^/!]/.test(href)) return true;
  if (element.matches('[role=tab], [aria-expanded]')) return false;
  const name = href.slice(1);
  const target = document.getElementById(name) ?? document.getElementsByName(name)[0];
  return (
    name === 'top' ||
    name.includes('%') ||
    Boolean(target?.checkVisibility() && !target.matches('div:empty, section:empty'))
  );
}

const isInTrueLink: (element: Element) => boolean = cachedWhileUnchanged((element) => {
  const parent = parentOf(element);
  return parent !== null && (isTrueLink(parent) || isInTrueLink(parent));
});

const isBareItem = cachedWhileUnchanged((each) => each.matches('li, tbody > tr') && !each.querySelector('a, button'));

/** Rows and items that a list or a table listens on behalf of. */
function isItemOfListener(element: Element): boolean {
  if (!isBareItem(element)) return false;
  const list = element.parentElement as Element;
  return listensFor(list, 'press') || (list.matches('tbody') && listensFor(list.parentElement as Element, 'press'));
}

/** Not a list or a framework's root, which listen on behalf of what is in them. */
const isOnePiece = cachedWhileUnchanged(
  (element) =>
    !element.matches('ul, ol, table, tbody') &&
    !listensForAll(element) &&
    !element.getElementsByTagName('*')[MOST_PARTS],
);

const looksPressable = cachedWhileUnchanged(
  (element) =>
    element.matches(`a:not([name], [id]:not([href]):empty), ${PRESSABLE}`) ||
    (showsPointer(element) && !showsPointer(parentOf(element)) && !element.querySelector('a[href], [aria-expanded]')),
);

/** A mouse would land on the link or button that fills it, whose press reaches it. */
function onlyWrapsControl(element: Element): boolean {
  const inner = element.childElementCount === 1 ? (element.firstElementChild as Element) : undefined;
  if (!inner?.matches('a[href], button') || inner.matches(`${NEVER}, ${OFF}`) || listensFor(inner, 'press'))
    return false;
  const isSameControl = inner.textContent.trim() === element.textContent.trim() && !element.matches(PRESSABLE);
  return (
    isSameControl &&
    !isTrueLink(inner) &&
    isPressable(inner) &&
    roleOf(inner, labelOf(inner)) === roleOf(element, labelOf(element))
  );
}

function isPressable(element: Element): boolean {
  if (element.matches('a[href^="javascript:" i]')) return true;
  if (element.matches('summary')) return reachesListener(element, 'toggle') || listensFor(element, 'press');
  if (element.matches('select, input[type=radio]'))
    return reachesListener(element, 'change') || listensFor(element, 'press');
  // A form's button is for sending it, unless a script has other plans for it. In a POST form, it must say so.
  if (element instanceof HTMLButtonElement && element.form && element.type === 'submit')
    return listensFor(element, 'press') && (!element.form.matches('[method=post i]') || identityOf(element).showsMore);
  if (listensFor(element, 'press'))
    return isOnePiece(element) && !element.querySelector('[aria-expanded]') && !onlyWrapsControl(element);
  return (looksPressable(element) || isItemOfListener(element)) && reachesListener(element, 'press');
}

function roleOf(element: Element, label: string): Role {
  if (element.matches('select, input[type=radio], [role=tab]')) return 'switch';
  if (element.matches('summary, [aria-expanded]')) return 'open';
  if (isPageNumber(label)) return 'page';
  if (leadsBack(label)) return 'back';
  const names = `${element.getAttribute('class')} ${parentOf(element)?.getAttribute('class')}`.replace(/[-_]/g, ' ');
  return leadsOnward(label) || (!label && /\b(next|more)\b/i.test(names)) ? 'onward' : 'plain';
}

const numberIn = (element: Element): number => Number(/\d+/.exec(startOfText(element, 20))?.[0]);

/** A number alone may as well be a count of votes. A page's number stands beside the next or the one before. */
function standsInPager(element: Element): boolean {
  const own = numberIn(element);
  const boxes = [element, parentOf(element)].flatMap((each) => [...(each?.parentElement?.children ?? [])]);
  return Number.isNaN(own) || boxes.some((box) => Math.abs(numberIn(box) - own) === 1);
}

function labelOf(element: Element): string {
  const named = ['aria-label', 'title', 'value', 'alt'].map((name) => element.getAttribute(name)).find(Boolean);
  const text = startOfText(element, 80);
  return /[\p{L}\p{N}]/u.test(text) ? text : (named ?? element.querySelector('img')?.alt ?? text).slice(0, 80);
}

const standsInMenu = (element: Element): boolean =>
  Boolean(element.closest(MENUS) && !element.closest('main, article'));

function placeOf(element: Element): string {
  const own = startOfText(element, 100);
  const around = own.length < 30 && findUpwards(parentOf(element), (each) => startOfText(each, 100) !== own);
  // What stands around a menu differs from page to page, and the menu's controls are the same on all.
  return around && standsInMenu(around) === standsInMenu(element) ? startOfText(around, 100) : '';
}

type Identity = Omit<Control, 'isOn' | 'isHidden' | 'option'>;

const identityOf = cachedWhileUnchanged((element): Identity => {
  const isSelect = element instanceof HTMLSelectElement;
  const label = isSelect ? '' : labelOf(element);
  const role = roleOf(element, label);
  const onlyShows = role === 'open' || element.role === 'tab';
  const overlay = element.closest(`[${NOTES.overlay}]`)?.getAttribute(NOTES.overlay);
  return {
    id: idOf(element),
    kind: kindOf(element),
    label,
    place: isSelect ? element.name : placeOf(element),
    role,
    inMenu: overlay === 'menu' || standsInMenu(element),
    inDialog: overlay === 'content',
    hasPopup: element.matches('[role=combobox], [aria-haspopup]:not([aria-haspopup=false], [aria-haspopup=dialog])'),
    showsMore: onlyShows || role === 'onward' || (role === 'page' && standsInPager(element)),
    namesPanel: element.matches('[aria-controls], [role=tab], summary'),
    isButton: element.matches('button, input, select, [role=button], [role^=menuitem]'),
    inPostForm: !onlyShows && element.closest('form[method=post i]') !== null,
  };
});

function describe(element: Element, role?: Role): Control[] {
  const isSelect = element instanceof HTMLSelectElement;
  const identity = identityOf(element);
  const { label } = identity;
  const control: Control = {
    ...identity,
    role: role ?? identity.role,
    showsMore: role === 'chosen' || identity.showsMore,
    isOn: element.matches('[aria-expanded=true], [aria-selected=true], details[open] > summary, :checked'),
    isHidden: !element.checkVisibility(),
  };
  if (control.isHidden && !role && element.closest('dialog, [role$=dialog], form')) return [];
  if (!isSelect) {
    const onlyShows = control.role === 'open' || element.role === 'tab';
    return role || onlyShows || !wouldChangeSomething(label) ? [control] : [];
  }
  return [...element.options]
    .slice(0, MOST_OPTIONS)
    .filter(({ disabled, text }) => !disabled && !wouldChangeSomething(text))
    .map(({ index, text, selected }) => ({ ...control, option: index, label: text.slice(0, 80), isOn: selected }));
}

/** Most elements are no control, whatever is around them. These may be, or hold a shadow root. */
export const candidatesIn = finderOf(
  (element) =>
    listensFor(element, 'press') ||
    listensFor(element, 'hover') ||
    element.shadowRoot !== null ||
    element.matches(`a, summary, select, input, ${PRESSABLE}`) ||
    isBareItem(element) ||
    (showsPointer(element) && !showsPointer(parentOf(element))),
);

export function controlsOf(element: Element, chosen: string): Control[] {
  if (element.matches(OFF)) return [];
  if (chosen && element.matches(chosen)) return describe(element, 'chosen');
  if (element.matches(NEVER)) return [];
  const opensOnHover = listensFor(element, 'hover') && isOnePiece(element);
  if (isTrueLink(element))
    return element.matches('[aria-haspopup]') && reachesListener(element, 'hover') ? describe(element, 'hover') : [];
  if (!isPressable(element)) return opensOnHover ? describe(element, 'hover') : [];
  if (isInTrueLink(element)) return [];
  const isFormField = element.matches('select, input') && element.closest('form')?.querySelector(TYPED_INTO);
  if (isFormField) return [];
  // Hovering first would make the press close a menu that opens on either.
  const mayNeedHover =
    element.matches('[aria-expanded]:is([aria-haspopup], [role=menuitem])') && reachesListener(element, 'hover');
  return [...describe(element), ...(mayNeedHover ? describe(element, 'hover') : [])];
}
