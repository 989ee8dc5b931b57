/** The TeX of a formula: the source that the page holds, or else its MathML rewritten. Pure. */
import { type AnyNode, type Element, isTag, isText } from 'domhandler';
import { findOne, textContent } from 'domutils';

export interface Formula {
  readonly tex: string;
  /** It stands on a line of its own. */
  readonly isBlock: boolean;
}

/** KaTeX and MathJax 3 draw a formula beside its MathML. */
const TYPESET = /(^|\s)(katex|mwe-math-element)(\s|$)/;
/** MathJax 2 draws it before the script that holds its source. */
const DRAWN_FROM_SCRIPT = /(^|\s)MathJax(_(Preview|Display|SVG|SVG_Display|CHTML))?(\s|$)|MJXc-display/;
const FUNCTIONS = /^((arc)?(sin|cos|tan)|(sin|cos|tan)h|cot|sec|csc|log|ln|exp|lim|min|max|det|gcd|sup|inf)$/;
const ACCENTS: Readonly<Record<string, string>> = {
  '^': 'hat',
  ˆ: 'hat',
  '¯': 'overline',
  '‾': 'overline',
  '→': 'vec',
  '\u20d7': 'vec',
  '~': 'tilde',
  '˜': 'tilde',
  '˙': 'dot',
  '¨': 'ddot',
};

const escaped = (text: string): string =>
  text
    .replace(/[\u2061-\u2064]/g, '')
    .replace(/[\\{}#$%&_]/g, (char) => (char === '\\' ? '\\backslash ' : `\\${char}`));
const grouped = (tex: string): string => (/^(.|\d+|\\[a-z]+ ?)$/iu.test(tex) ? tex.trim() : `{${tex}}`);

function identifier(text: string): string {
  if (FUNCTIONS.test(text)) return `\\${text} `;
  return [...text].length > 1 ? `\\mathrm{${escaped(text)}}` : escaped(text);
}

function fromMathMl(node: AnyNode): string {
  if (isText(node)) return escaped(node.data.trim());
  if (!isTag(node)) return '';
  const { name, attribs } = node;
  if (name === 'mi') return identifier(textContent(node).trim());
  if (name === 'mtext' || name === 'ms') return `\\text{${escaped(textContent(node))}}`;
  if (/^(annotation|annotation-xml|mphantom)$/.test(name)) return '';
  const parts = node.children.filter((child) => isTag(child) || textContent(child).trim()).map(fromMathMl);
  const [first = '', second = '', third = ''] = parts;
  switch (name) {
    case 'mfrac':
      return /^0\D*$/.test(attribs.linethickness ?? '') ? `{${first}\\atop ${second}}` : `\\frac{${first}}{${second}}`;
    case 'msqrt':
      return `\\sqrt{${parts.join('')}}`;
    case 'mroot':
      return `\\sqrt[${second}]{${first}}`;
    case 'mover':
      return ACCENTS[second] ? `\\${ACCENTS[second]}{${first}}` : `\\overset{${second}}{${first}}`;
    case 'msup':
      return `${grouped(first)}^{${second}}`;
    case 'msub':
    case 'munder':
      return `${grouped(first)}_{${second}}`;
    case 'msubsup':
    case 'munderover':
      return `${grouped(first)}_{${second}}^{${third}}`;
    case 'mfenced':
      return `${escaped(attribs.open ?? '(')}${parts.join(attribs.separators?.[0] ?? ',')}${escaped(attribs.close ?? ')')}`;
    case 'mtable':
      return `\\begin{matrix}${parts.join(' \\\\ ')}\\end{matrix}`;
    case 'mtr':
      return parts.join(' & ');
    case 'mspace':
      return '\\ ';
    default:
      // Two numbers side by side must not become one.
      return parts.reduce((tex, part) => tex + (/\d$/.test(tex) && /^\d/.test(part) ? '\\,' : '') + part, '');
  }
}

function precedesSource({ next }: Element): boolean {
  if (!next || !isTag(next)) return false;
  return next.name === 'script' || (DRAWN_FROM_SCRIPT.test(next.attribs.class ?? '') && precedesSource(next));
}

/** Undefined for an element that is no formula. A drawing whose source follows it has empty TeX. */
export function formulaOf(element: Element): Formula | undefined {
  const { name, attribs, children } = element;
  if (name === 'script') {
    const { type = '' } = attribs;
    return type.startsWith('math/') ? { tex: textContent(element).trim(), isBlock: /display/.test(type) } : undefined;
  }
  const names = attribs.class ?? '';
  if (DRAWN_FROM_SCRIPT.test(names) && precedesSource(element)) return { tex: '', isBlock: false };
  if (name !== 'math' && name !== 'mjx-container' && !TYPESET.test(names)) return undefined;
  const math = findOne((each) => each.name === 'math', [element]);
  if (!math) return undefined;
  const source = findOne((each) => each.attribs.encoding === 'application/x-tex', children);
  const tex = source ? textContent(source) : (math.attribs.alttext ?? fromMathMl(math));
  return { tex: tex.trim(), isBlock: math.attribs.display === 'block' };
}

/** A text with the formulas that it marks as \(…\), \[…\] or $$…$$ taken out of it. */
export const splitAtFormulas = (text: string): (string | Formula)[] =>
  text
    .split(/(\\\(.{1,2000}?\\\)|\\\[.{1,2000}?\\\]|\$\$.{1,2000}?\$\$)/s)
    .map((part, index) => (index % 2 ? { tex: part.slice(2, -2).trim(), isBlock: part[1] !== '(' } : part));
