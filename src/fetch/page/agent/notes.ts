/** Notes in the page's own markup what its style sheets and its controls' state decide. See `NOTES`. */
import { type Display, defaultDisplay, hasInnerBreak, NOTES, UNSEEN } from '../../../extract/notes.js';

/** A narrower margin or padding is kerning, not a gap between words. */
const GAP_PX = 2;
const WORD_EDGES = /^[\p{L}\p{N}]{2}$/u;

/** Tells whether the note has changed. */
export function note(element: Element, name: string, value: string | undefined): boolean {
  if (element.getAttribute(name) === (value ?? null)) return false;
  if (value === undefined) element.removeAttribute(name);
  else element.setAttribute(name, value);
  return true;
}

function standsInRow(element: Element, { float, position }: CSSStyleDeclaration): boolean {
  if (float !== 'none' || position === 'absolute' || position === 'fixed') return true;
  const around = element.parentElement && getComputedStyle(element.parentElement);
  return Boolean(around?.display.includes('flex') && around.flexDirection.startsWith('row'));
}

/** `edges` are the two characters that meet at the element's start or end. */
function displayByStyle(element: Element, edges: string, isStart: boolean): Display | undefined {
  const style = getComputedStyle(element);
  const { display } = style;
  if (display === 'none') return 'none';
  if (display === 'table-cell') return 'spaced';
  if (!/^(inline|contents|ruby|math|$)/.test(display)) return standsInRow(element, style) ? 'spaced' : 'block';
  if (!WORD_EDGES.test(edges)) return undefined;
  const { verticalAlign } = style;
  if (verticalAlign === 'super' || verticalAlign === 'sub') return verticalAlign;
  if (isStart && /^\d\d$/.test(edges) && /top$/.test(verticalAlign)) return 'super';
  const gaps = isStart ? [style.marginLeft, style.paddingLeft] : [style.marginRight, style.paddingRight];
  const isPadded = gaps.reduce((sum, gap) => sum + Number.parseFloat(gap), 0) >= GAP_PX;
  // Code and highlights are padded within a word, and Chinese sets no gap between words.
  return isPadded && !element.matches('code, kbd, mark') && /^[\0-\u2e7f]+$/.test(edges) ? 'spaced' : undefined;
}

/** Follows the text of a subtree, and reads the style only of elements that begin or end between two touching characters. */
class DisplayReader {
  readonly displays = new Map<Element, Display>();
  /** Elements with a line break between words of their own. */
  readonly withBreaks = new Set<Element>();
  readonly roots: ShadowRoot[] = [];
  /** The line's last character, or nothing after a space. */
  #last = '';
  #edges: [element: Element, isStart: boolean][] = [];
  /** Highlighted code has thousands of spans of a few classes. */
  readonly #plainInCode = new Set<string>();

  read(parent: Node, inCode: boolean): void {
    for (let node = parent.firstChild; node; node = node.nextSibling) {
      if (node instanceof Element) this.#element(node, inCode);
      if (!(node instanceof Text)) continue;
      const { data } = node;
      this.#text(data, inCode);
      if (!inCode && parent instanceof Element && hasInnerBreak(data)) this.withBreaks.add(parent);
    }
  }

  #text(text: string, inCode: boolean): void {
    if (!text) return;
    const first = text.charAt(0);
    if (this.#last && (inCode ? first !== '\n' : /\S/.test(first))) {
      for (const [element, isStart] of this.#edges) {
        const kind = inCode ? `${element.localName} ${element.className}` : '';
        if (this.#plainInCode.has(kind) || this.displays.has(element)) continue;
        const display = displayByStyle(element, inCode ? '' : this.#last + first, isStart);
        if (display && display !== defaultDisplay(element.localName)) this.displays.set(element, display);
        else if (inCode) this.#plainInCode.add(kind);
      }
    }
    this.#edges = [];
    const last = text.charAt(text.length - 1);
    this.#last = (inCode ? last === '\n' : /\s/.test(last)) ? '' : last;
  }

  #element(element: Element, inCode: boolean): void {
    const { localName, shadowRoot } = element;
    if (UNSEEN.has(localName) || localName === 'svg' || localName === 'math' || !element.firstChild) {
      if (shadowRoot) this.roots.push(shadowRoot);
      if (shadowRoot || defaultDisplay(localName) !== 'inline') this.#last = '';
      return;
    }
    if (shadowRoot) this.roots.push(shadowRoot);
    const display = defaultDisplay(localName);
    if (localName === 'div' && isLetterInLine(element)) this.displays.set(element, 'inline');
    const isApart =
      Boolean(shadowRoot) || ((display === 'block' || display === 'spaced') && !this.displays.has(element));
    // Two links side by side are told apart anyway, so the page reads the same over plain HTTP.
    const followsLink = localName === 'a' && this.#edges.some(([each, isStart]) => !isStart && each.localName === 'a');
    if (isApart || (followsLink && !inCode && !element.closest('h1, h2, h3, h4, h5, h6'))) this.#last = '';
    if (!isApart) this.#edges.push([element, true]);
    this.read(element, inCode || localName === 'pre');
    if (isApart) this.#last = '';
    else this.#edges.push([element, false]);
  }
}

/** An animation gives each letter of a heading a box of its own. */
function isLetterInLine(element: Element): boolean {
  const { firstChild } = element;
  const isLetter = firstChild instanceof Text && firstChild.length === 1 && !firstChild.nextSibling;
  if (!isLetter || !/\p{L}/u.test(firstChild.data)) return false;
  const { display, marginLeft, marginRight } = getComputedStyle(element);
  return display.startsWith('inline') && marginLeft === '0px' && marginRight === '0px';
}

function changedValue(control: Element): string | undefined {
  if (control instanceof HTMLSelectElement) {
    const chosen = [...control.selectedOptions];
    const marked = [...control.options].filter(({ defaultSelected }) => defaultSelected);
    const isAsMarked = marked.length
      ? marked.length === chosen.length && marked.every(({ selected }) => selected)
      : control.selectedIndex <= (control.multiple ? -1 : 0);
    return isAsMarked ? undefined : chosen.map(({ index }) => index).join();
  }
  const { type, value, defaultValue, checked, defaultChecked } = control as HTMLInputElement;
  if (type === 'checkbox' || type === 'radio') return checked === defaultChecked ? undefined : String(checked);
  return value === defaultValue || /^(password|hidden|file|range|color)$/.test(type) ? undefined : value;
}

/** Values and chosen images change with no change to the markup. Tells whether a field has new text. */
export function noteState(root: ParentNode): boolean {
  for (const image of root.querySelectorAll<HTMLImageElement>('img[srcset], picture > img'))
    note(image, NOTES.image, image.currentSrc || undefined);
  const changed = [...root.querySelectorAll('input, select, textarea')].filter((control) =>
    note(control, NOTES.value, changedValue(control)),
  );
  return changed.some((control) => !control.matches('select, [type=checkbox], [type=radio]'));
}

/** Brings the notes within `root` up to date, and those in its shadow roots. */
export function noteAll(root: Element | ShadowRoot): void {
  const reader = new DisplayReader();
  reader.read(root, root instanceof Element && root.closest('pre') !== null);
  for (const stale of root.querySelectorAll(`[${NOTES.display}]`))
    if (!reader.displays.has(stale)) note(stale, NOTES.display, undefined);
  for (const [element, display] of reader.displays) note(element, NOTES.display, display);
  const keepBreaks = [...reader.withBreaks].filter((each) => /^(pre|break)/.test(getComputedStyle(each).whiteSpace));
  for (const element of keepBreaks) note(element, NOTES.lines, 'kept');
  noteState(root);
  if (root instanceof Element && root.shadowRoot) noteAll(root.shadowRoot);
  for (const shadow of reader.roots) noteAll(shadow);
}
