/** Runs in the page's own world before its scripts, if a snapshot is to be taken. Notes what cannot be read back later. */
import { CHANGED_SHEET, SCRIPT_FONTS } from '../../extract/script-styles.js';

for (const name of ['insertRule', 'deleteRule', 'addRule', 'removeRule'] as const) {
  const apply = (change: () => unknown, sheet: CSSStyleSheet, args: unknown[]): unknown => {
    const result = Reflect.apply(change, sheet, args);
    if (sheet.ownerNode instanceof HTMLLinkElement) sheet.ownerNode.toggleAttribute(CHANGED_SHEET, true);
    return result;
  };
  const change = CSSStyleSheet.prototype[name] as () => unknown;
  Object.assign(CSSStyleSheet.prototype, { [name]: new Proxy(change, { apply }) });
}

globalThis.FontFace = new Proxy(FontFace, {
  construct(made, args, newTarget): FontFace {
    const face: FontFace = Reflect.construct(made, args, newTarget);
    const [family, source] = args;
    const root = document.documentElement;
    if (typeof source !== 'string' || !root) return face;
    const rule = `@font-face { font-family: ${JSON.stringify(family)}; src: ${source}; font-weight: ${face.weight};
      font-style: ${face.style}; font-stretch: ${face.stretch}; unicode-range: ${face.unicodeRange} }`;
    const noted = root.getAttribute(SCRIPT_FONTS) ?? '';
    if (!noted.includes(rule)) root.setAttribute(SCRIPT_FONTS, noted + rule);
    return face;
  },
});
