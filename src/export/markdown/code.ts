/** The source behind highlighted code. Pure. */
import { type AnyNode, type Element, isTag, isText } from 'domhandler';
import { findOne, textContent } from 'domutils';
import { displayOf } from '../../extract/display.js';

/** As Prism, highlight.js, Rouge, GitHub, Sphinx, Pandoc and MDN name it. */
const LANGUAGE_CLASS = /(?:^|\s)(?:language-|lang-|highlight-(?:source-)?|sourceCode |brush: ?)([\w+#.-]+)/;
const NO_LANGUAGE = /^(none|default|plain(text)?|undefined|rouge|sourceCode)$/;
/** Some name the language on a wrapper, around a table with the line numbers. */
const MOST_WRAPPERS = 7;
/** What a wrapper may hold besides the code: a file's name, a button. */
const LABEL_CHARS = 50;

export function languageOf(pre: Element): string {
  const holders = [findOne(({ name }) => name === 'code', pre.children) ?? pre];
  for (let at: AnyNode | null = pre; at && isTag(at) && holders.length <= MOST_WRAPPERS; at = at.parent) {
    // Beyond its wrappers, "lang-en" is the language of the prose.
    if (at !== pre && textContent(at).replace(/[\d\s]/g, '').length > textContent(pre).length + LABEL_CHARS) break;
    holders.push(at);
  }
  const named = holders
    .map(
      ({ attribs }) =>
        attribs['data-language'] ?? attribs['data-lang'] ?? LANGUAGE_CLASS.exec(attribs.class ?? '')?.[1],
    )
    .map((name) => name?.replace(/#.+/, ''));
  return named.find((name) => name && /^[\w+#.-]+$/.test(name) && !NO_LANGUAGE.test(name)) ?? '';
}

/** Highlighters end a line with a newline, a `<br>` or the end of a block. */
export function codeOf(pre: Element): string {
  const parts: string[] = [];
  const walk = (node: AnyNode): void => {
    if (isText(node) && node.data) parts.push(node.data);
    if (!isTag(node) || node.name === 'button') return;
    const before = parts.length;
    node.children.forEach(walk);
    const endsLine = displayOf(node) === 'block' && (parts.length === before || !parts.at(-1)?.endsWith('\n'));
    if (endsLine) parts.push('\n');
  };
  pre.children.forEach(walk);
  return parts.join('').replace(/^\n+/, '').trimEnd();
}
