/** Writes a document as HTML that looks the same with no script: with the styles, drawings and values that scripts made. */
import { NOTES } from '../../../extract/notes.js';
import { CHANGED_SHEET, SCRIPT_FONTS, SCRIPT_STYLE } from '../../../extract/script-styles.js';

const VOID = /^(area|base|br|col|embed|frame|hr|img|input|link|meta|source|track|wbr)$/;
const LEFT_OUT = /^(script|noscript|template)$/;
const TIMING = /^(offset|computedOffset|easing|composite)$/;
const BOX = ['display', 'position', 'inset', 'width', 'height', 'margin', 'vertical-align'];

const escaped = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;').replaceAll('"', '&quot;');

const styleText = (css: string): string => css.replace(/<\/(?=style)/gi, '<\\/');

const textOf = (rules: Iterable<CSSRule>): string => [...rules].map(({ cssText }) => cssText).join('\n');

/** Undefined if the element's text says it all. That text is better, as the browser cannot write every rule back. */
function changedRules({ sheet, textContent }: HTMLStyleElement): string | undefined {
  if (!sheet) return undefined;
  const written = new CSSStyleSheet();
  written.replaceSync(textContent ?? '');
  const own = [...sheet.cssRules].filter((rule) => !(rule instanceof CSSImportRule));
  return textOf(own) === textOf(written.cssRules) ? undefined : textOf(sheet.cssRules);
}

const scriptStyle = (css: string, media = '', base = ''): string =>
  `<style ${SCRIPT_STYLE}="${escaped(base)}" media="${escaped(media)}">${styleText(css)}</style>`;

const adoptedBy = (root: Document | ShadowRoot): string =>
  root.adoptedStyleSheets
    .filter(({ disabled }) => !disabled)
    .map(({ media, cssRules }) => scriptStyle(textOf(cssRules), media.mediaText))
    .join('');

/** Undefined if the server's file says it all. */
function changedSheet(link: HTMLLinkElement): string | undefined {
  const isMade = link.href.startsWith(`blob:${origin}/`);
  if (!link.sheet || !(isMade || link.hasAttribute(CHANGED_SHEET))) return undefined;
  return scriptStyle(textOf(link.sheet.cssRules), link.media, isMade ? '' : (link.sheet.href ?? ''));
}

function madeFonts(): string {
  const rules = document.documentElement.getAttribute(SCRIPT_FONTS);
  return rules ? scriptStyle(rules) : '';
}

/** Undefined for one that another origin has drawn on, or that has no size. */
function pictureOf(source: HTMLCanvasElement | HTMLImageElement): string | undefined {
  const isImage = source instanceof HTMLImageElement;
  const size = isImage ? [source.naturalWidth, source.naturalHeight] : [source.width, source.height];
  const canvas = Object.assign(document.createElement('canvas'), { width: size[0], height: size[1] });
  try {
    canvas.getContext('2d')?.drawImage(source, 0, 0);
    return canvas.toDataURL();
  } catch {
    return undefined;
  }
}

class Writer {
  /** The properties that animations made by script hold, by element. */
  readonly #animated = new Map<Element, string[]>();

  root(root: Document | ShadowRoot): string {
    for (const animation of root.getAnimations()) {
      const { effect } = animation;
      if (animation instanceof CSSAnimation || !(effect instanceof KeyframeEffect)) continue;
      if (!effect.target || effect.pseudoElement) continue;
      const names = effect.getKeyframes().flatMap((frame) => Object.keys(frame).filter((name) => !TIMING.test(name)));
      const properties = names.map((name) => name.replace(/[A-Z]/g, '-$&').toLowerCase());
      this.#animated.set(effect.target, [...(this.#animated.get(effect.target) ?? []), ...properties]);
    }
    return this.#children(root);
  }

  #children(parent: Node): string {
    let html = '';
    for (let node = parent.firstChild; node; node = node.nextSibling) {
      if (node instanceof Text) html += escaped(node.data);
      else if (node instanceof Element) html += this.#element(node);
    }
    return html;
  }

  #element(element: Element): string {
    if (LEFT_OUT.test(element.localName) || (element as Partial<LinkStyle>).sheet?.disabled) return '';
    const sheet = element instanceof HTMLLinkElement ? changedSheet(element) : undefined;
    if (sheet) return sheet;
    const attributes = new Map([...element.attributes].map(({ name, value }) => [name, value]));
    const isDrawing = element instanceof HTMLCanvasElement;
    const picture =
      isDrawing || (element instanceof HTMLImageElement && element.currentSrc.startsWith('blob:'))
        ? pictureOf(element)
        : undefined;
    if (picture) attributes.set('src', picture);
    const held = new Set([...(this.#animated.get(element) ?? []), ...(isDrawing ? BOX : [])]);
    if (held.size) {
      const style = getComputedStyle(element);
      const declarations = [...held].map((name) => `${name}:${style.getPropertyValue(name)}`);
      attributes.set('style', [attributes.get('style') ?? '', ...declarations].join(';'));
    }
    noteState(element, attributes);
    const rules = element instanceof HTMLStyleElement ? changedRules(element) : undefined;
    if (rules !== undefined) attributes.set(SCRIPT_STYLE, '');
    const name = picture ? 'img' : element.localName;
    const tag = `<${name}${[...attributes].map(([key, value]) => ` ${key}="${escaped(value)}"`).join('')}>`;
    if (VOID.test(name) && element instanceof HTMLElement) return tag;
    return `${tag}${rules === undefined ? this.#content(element) : styleText(rules)}</${name}>`;
  }

  #content(element: Element): string {
    const { shadowRoot, localName } = element;
    if (element instanceof HTMLStyleElement) return styleText(element.textContent ?? '');
    // The parser drops a line break at the start of these two.
    if (element instanceof HTMLTextAreaElement) return `\n${escaped(element.value)}`;
    if (localName === 'pre') return `\n${this.#children(element)}`;
    if (element === document.head) return this.#children(element) + madeFonts() + adoptedBy(document);
    const shadow =
      shadowRoot && `<template shadowrootmode="open">${this.root(shadowRoot)}${adoptedBy(shadowRoot)}</template>`;
    return (shadow ?? '') + this.#children(element);
  }
}

function noteState(element: Element, attributes: Map<string, string>): void {
  const toggle = (name: string, isOn: boolean): unknown => (isOn ? attributes.set(name, '') : attributes.delete(name));
  if (element instanceof HTMLImageElement && element.currentSrc.startsWith('http'))
    attributes.set(NOTES.image, element.currentSrc);
  // A script may have changed the page's address since the sheet was loaded.
  if (element instanceof HTMLLinkElement && element.sheet?.href) attributes.set('href', element.sheet.href);
  if (element instanceof HTMLOptionElement) toggle('selected', element.selected);
  if (!(element instanceof HTMLInputElement)) return;
  if (/^(checkbox|radio)$/.test(element.type)) toggle('checked', element.checked);
  else if (/^(password|hidden|file)$/.test(element.type)) attributes.delete('value');
  else if (element.value !== element.defaultValue) attributes.set('value', element.value);
}

export const staticHtml = (): string =>
  (document.doctype ? new XMLSerializer().serializeToString(document.doctype) : '') + new Writer().root(document);
