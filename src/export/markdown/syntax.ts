/** Writes simplified HTML as GitHub's Markdown, in which no text of the page can become markup. */
import { Element, Text } from 'domhandler';
import { findAll } from 'domutils';
import { serialize } from 'parse5';
import { adapter } from 'parse5-htmlparser2-tree-adapter';
import Turndown from 'turndown';
import { isLongTable, takeRows } from './long-tables.js';
import { type Cell, cellOf, tableText } from './table.js';

const MARKS: Readonly<Record<string, string>> = { EM: '*', STRONG: '**', DEL: '~~' };
const BLOCK = /^(DIV|P|H\d|[OU]L|LI|PRE|TABLE|BLOCKQUOTE|HR)$/;
const ACTIVE = /[\\`*[\]~]|<(?![ \d=])|&(?=#?\w*(;|$))|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu;
/** Notes a "!" that ends a text, since a link right after it would become a picture. Parsed HTML holds no NUL. */
const MAY_NEED_ESCAPE = '\0';
/** Up to the character that would begin a heading, a list, a quotation or a table's rule. */
const LINE_START = /^(?:\s*(?=[#>+=])|[\s|:]*(?=-)|\s*\d+(?=[.)](?:\s|$)))/;

/** For one line of text. */
export const escapeText = (text: string): string => text.replace(ACTIVE, '\\$&').replace(LINE_START, '$&\\');

const oneLine = (text: string, separator = ' '): string => text.trim().replace(/\s*\n\s*/g, separator);
const destination = (url: string | null): string =>
  (url ?? '').replace(/[\\()]|&(?=#?\w+;)/g, '\\$&').replace(/[\s<>]/g, encodeURIComponent);

const isWord = (char = ''): boolean => /[^\s\p{P}\p{S}\p{Cc}]/u.test(char);

/** Markdown sees no mark between punctuation and a word, nor one beside another mark. The text then stays plain. */
function emphasis(content: string, node: HTMLElement): string {
  const counts = (sibling: Node | null, edge: 0 | -1): boolean => {
    if (!sibling || /\s/.test(node.textContent?.at(edge) ?? '')) return true;
    if (sibling.nodeName in MARKS) return false;
    return isWord(content.at(edge)) || !isWord(sibling.nodeValue?.at(-1 - edge));
  };
  const isPlain = !content.trim() || content.includes('\n') || node.parentElement?.closest('em, strong, del');
  const mark = !isPlain && counts(node.previousSibling, 0) && counts(node.nextSibling, -1) ? MARKS[node.nodeName] : '';
  return mark + content + mark;
}

/** Beside a block, a break only makes room. */
function lineBreak(_content: string, { previousSibling, nextSibling, parentElement }: HTMLElement): string {
  return [previousSibling, nextSibling].some((node) => BLOCK.test((node ?? parentElement)?.nodeName ?? ''))
    ? '\n\n'
    : '  \n';
}

/** Of a link around several blocks, such as a card, the first line is linked. */
function link(content: string, node: HTMLElement): string {
  const href = destination(node.getAttribute('href'));
  if (/^\n+(```|\||---)/.test(content)) return `${content}\n\n[${escapeText(href)}](${href})\n\n`;
  return content.replace(/^(\s*(?:#+ |- |> |\d+\. )*)(.*\S)/, (_, lead, text) => `${lead}[${text}](${href})`);
}

/** The number that a browser gives an item. Markdown has none below zero. */
function numberOf(item: HTMLElement, list: HTMLElement): number {
  const given = (element: Node, name: string): number =>
    Number.parseInt((element as HTMLElement).getAttribute(name) ?? '', 10);
  const items = Array.from(list.children).filter(({ nodeName }) => nodeName === 'LI');
  const step = list.hasAttribute('reversed') ? -1 : 1;
  const index = items.indexOf(item);
  const numbered = items.findLastIndex((each, at) => at <= index && !Number.isNaN(given(each, 'value')));
  if (numbered >= 0) return Math.max(0, given(items[numbered] as Node, 'value') + step * (index - numbered));
  const start = given(list, 'start');
  return Math.max(0, (Number.isNaN(start) ? (step < 0 ? items.length : 1) : start) + step * index);
}

function listItem(content: string, node: HTMLElement): string {
  const list = node.parentElement;
  const marker = list?.nodeName === 'OL' ? `${numberOf(node, list)}. ` : '- ';
  const isApart = node.previousSibling ? node.previousSibling.nodeName !== 'LI' : !/^[OU]L$/.test(list?.nodeName ?? '');
  return `${isApart ? '\n\n' : ''}${marker}${content.trim().replace(/\n(?=.)/g, `\n${' '.repeat(marker.length)}`)}\n`;
}

/** A list within an item follows its text at once. Only one that starts at 1 may, so any other stands apart. */
function wholeList(content: string, node: HTMLElement): string {
  const endsItem = node.parentElement?.nodeName === 'LI' && node.parentElement.lastElementChild === node;
  return endsItem && /^\s*(-|1\.) /.test(content) ? `\n${content}` : `\n\n${content}\n\n`;
}

function codeBlock(_content: string, { textContent, firstElementChild }: HTMLElement): string {
  const longest = (textContent?.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = '`'.repeat(longest + 1);
  return `\n\n${fence}${firstElementChild?.className}\n${textContent}\n${fence}\n\n`;
}

/** The Markdown of a cell or a caption is kept on its node. A WeakMap would hold every node until a full collection. */
type Converted = Node & { markdown?: string };

const rowsOf = (table: HTMLElement): Cell[][] =>
  Array.from(table.querySelectorAll('tr'), (row) =>
    Array.from(row.children, (cell) =>
      cellOf((cell as Converted).markdown ?? '', cell.localName, (name) => cell.getAttribute(name)),
    ),
  );

/** The rows of the long tables in the page that is being converted. Such a table has its index here as its `data-rows`. */
let longTables: Cell[][][] = [];

function table(_content: string, node: HTMLElement): string {
  const index = node.getAttribute('data-rows');
  const rows = (index && longTables[Number(index)]) || rowsOf(node);
  const caption = node.querySelector('caption');
  return `\n\n${(caption as Converted | null)?.markdown ?? ''}\n\n${tableText(rows)}\n\n`.replace(/^\n+/, '\n\n');
}

function cell(content: string, node: HTMLElement): string {
  (node as Converted).markdown = oneLine(content, '<br>');
  return '';
}

/** A reader that knows no TeX must not find a tag or a link in it. */
function formula(_content: string, { textContent, className }: HTMLElement): string {
  const tex = oneLine(textContent ?? '').replace(/<(?! )|\](?=\()/g, '$& ');
  return className ? `\n\n$$${tex}$$\n\n` : `$${tex}$`;
}

const RULES: readonly [Turndown.Filter, (content: string, node: HTMLElement) => string][] = [
  [['em', 'strong', 'del'], emphasis],
  ['br', lineBreak],
  ['a', link],
  [['ul', 'ol'], wholeList],
  ['li', listItem],
  ['pre', codeBlock],
  ['table', table],
  [['caption', 'th', 'td'], cell],
  [
    ['h1', 'h2', 'h3', 'h4', 'h5', 'h6'],
    (content, { nodeName }) =>
      `\n\n${'#'.repeat(Number(nodeName[1]))} ${oneLine(content).replace(/ (#+)$/, ' \\$1')}\n\n`,
  ],
  [
    'img',
    (_, node) => {
      const [alt, src] = [escapeText(oneLine(node.getAttribute('alt') ?? '')), destination(node.getAttribute('src'))];
      return src ? `![${alt}](${src})` : alt;
    },
  ],
  [
    ['sub', 'sup'],
    (content, node) => (node.querySelector('a') ? content : `<${node.localName}>${content}</${node.localName}>`),
  ],
  ['var', formula],
];

function converter(rules: typeof RULES): Turndown {
  const turndown = new Turndown({ hr: '---' });
  turndown.escape = (text) => escapeText(text).replace(/!$/, `${MAY_NEED_ESCAPE}!`);
  for (const [filter, replacement] of rules) turndown.addRule(String(filter), { filter, replacement });
  return turndown;
}

const pageConverter = converter(RULES);
const htmlOf = (parent: Element): string => serialize(parent, { treeAdapter: adapter });

function convertCells(cells: Element[]): string[] {
  const texts: string[] = [];
  const collect = (content: string): string => {
    texts.push(oneLine(content, '<br>'));
    return '';
  };
  // Of two rules for an element, the later holds. The first cell keeps the row from being passed over as blank.
  converter([...RULES, [['th', 'td'], collect]]).turndown(
    `<table><tr><td>-${htmlOf(new Element('tr', {}, cells))}</table>`,
  );
  return texts.slice(1);
}

/** `content` is what `simplified` gives, and is used up. */
export function toMarkdown(content: Element): string {
  try {
    for (const table of findAll(isLongTable, content.children)) {
      table.attribs['data-rows'] = String(
        longTables.push(takeRows(table, { withMarkup: convertCells, plain: escapeText })) - 1,
      );
      // Turndown passes over whatever holds no text.
      table.children.push(new Element('tr', {}, [new Element('td', {}, [new Text('-')])]));
    }
    return pageConverter
      .turndown(htmlOf(content))
      .replaceAll(`${MAY_NEED_ESCAPE}![`, '\\![')
      .replaceAll(MAY_NEED_ESCAPE, '');
  } finally {
    longTables = [];
  }
}
