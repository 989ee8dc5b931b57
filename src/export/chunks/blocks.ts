/** Markdown as a tree of blocks, each with its own lines. Together they hold every line. Pure. */
import MarkdownIt from 'markdown-it';
import { anchorInNote, STRUCTURE_NOTE } from '../markdown/structure.js';

export interface Block {
  /** Its lines, with the empty ones that follow it. */
  readonly text: string;
  readonly isCode: boolean;
  readonly heading?: { readonly level: number; readonly text: string; readonly anchor?: string };
  /** It names the next block, as a term does its definition. */
  readonly isLabel?: boolean;
  /** The items of a list, or the blocks of an item or a quotation. */
  readonly children: readonly Block[];
}

interface Span {
  readonly line: number;
  readonly isCode: boolean;
  readonly heading?: Block['heading'];
  readonly children: Span[];
}

// A table is left as a paragraph, since a token for each cell is dear. A line of "=" in a formula underlines no heading.
const blockParser = new MarkdownIt().disable(['table', 'lheading']);
blockParser.core.ruler.enableOnly(['normalize', 'block']);
const inlineParser = new MarkdownIt({ html: true });

function plainText(markdown: string): string {
  const tokens = inlineParser.parseInline(markdown, {})[0]?.children ?? [];
  return tokens
    .map(({ type, content }) => (type === 'html_inline' ? '' : content))
    .join('')
    .trim();
}

function spansOf(markdown: string): Span[] {
  const top: Span[] = [];
  const open = [top];
  const tokens = blockParser.parse(markdown, {});
  for (const [index, { type, tag, map, nesting }] of tokens.entries()) {
    if (nesting < 0) open.pop();
    if (nesting < 0 || type === 'inline') continue;
    const heading =
      type === 'heading_open'
        ? { level: Number(tag[1]), text: plainText(tokens[index + 1]?.content ?? '') }
        : undefined;
    const span: Span = { line: map?.[0] ?? 0, isCode: type === 'fence', heading, children: [] };
    open.at(-1)?.push(span);
    if (nesting > 0) open.push(span.children);
  }
  return top;
}

/** The notes of `structure.ts` are read, and taken out. */
export function blocksOf(noted: string): Block[] {
  const notes = noted.split(/(?<=\n)/).map((line) => [...line.matchAll(STRUCTURE_NOTE)].at(-1)?.[1]);
  const markdown = noted.replace(STRUCTURE_NOTE, '');
  const lines = markdown.split(/(?<=\n)/);
  const cut = (spans: readonly Span[], start: number, end: number): Block[] =>
    spans.map(({ line, children, heading, isCode }, index) => {
      const [from, to] = [index ? line : start, spans[index + 1]?.line ?? end];
      const note = notes.slice(from, to).findLast((each) => each !== undefined);
      return {
        isCode,
        heading: heading && note ? { ...heading, anchor: anchorInNote(note) } : heading,
        isLabel: note === '' && !children.length,
        text: lines.slice(from, to).join(''),
        children: cut(children, from, to),
      };
    });
  const blocks = cut(spansOf(markdown), 0, lines.length);
  return blocks.length || !markdown ? blocks : [{ text: markdown, isCode: false, children: [] }];
}
