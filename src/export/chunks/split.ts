/** Cuts Markdown into chunks of a bounded number of tokens. Pure. */
import { type Block, blocksOf } from './blocks.js';

export interface Chunk {
  /** The headings that it stands under, outermost first. */
  readonly headings: readonly string[];
  /** The fragment of the nearest of those headings that has one. */
  readonly fragment?: string;
  readonly text: string;
  readonly tokens: number;
}

export type TokenCounter = (text: string) => number;

interface Budget {
  readonly tokens: number;
  readonly count: TokenCounter;
  /** Left free in the first run, for the headings that stand before it. */
  readonly reserved?: number;
}

/** A text with more characters than this for each token of the budget is taken not to fit, and is not counted. */
const MOST_CHARS_PER_TOKEN = 16;
/** Where a text may be cut, from the best place to the worst: after a line, a sentence, a clause, a word, a character. */
const BREAKS = [
  /(?<=\n)/,
  /(?<=[.!?]["'”’)]?\s|[。！？][”’」』）]?)(?![”’」』）。！？])/,
  /(?<=[,;:]\s|[，；：、])/,
  /(?<=\s)(?=\S)/,
  /(?=.)(?<!\\)/su,
  /(?=.)/su,
];
const TABLE_HEAD = /^.*\|.*\n[ >]*\|?(?: *:?-+:? *\|)+.*\n/;

const trimmed = (text: string): string => text.replace(/^\n+/, '').trimEnd();
const sizeOf = (text: string, { tokens, count }: Budget): number =>
  text.length > tokens * MOST_CHARS_PER_TOKEN ? Number.POSITIVE_INFINITY : count(text);
const fits = (text: string, budget: Budget): boolean => sizeOf(trimmed(text), budget) <= budget.tokens;

/** Joins neighbours while they fit. Each piece must fit by itself. `wrap` adds what every run repeats. */
function* runsOf(pieces: Iterable<string>, budget: Budget, wrap = (text: string): string => text): Generator<string> {
  const room = budget.tokens - budget.count(trimmed(wrap('')));
  let run: string[] = [];
  let size = budget.reserved ?? 0;
  // The sum of the pieces' tokens is only an estimate of the run's.
  function takeRun(): string {
    let length = run.length;
    while (length > 1 && !fits(wrap(run.slice(0, length).join('')), budget)) length--;
    const text = wrap(run.slice(0, length).join(''));
    run = run.slice(length);
    size = run.reduce((sum, piece) => sum + sizeOf(piece, budget), 0);
    return text;
  }
  for (const piece of pieces) {
    const pieceSize = sizeOf(piece, budget);
    while (run.length && size + pieceSize > room) yield takeRun();
    run.push(piece);
    size += pieceSize;
  }
  while (run.length) yield takeRun();
}

function* piecesOf(text: string, isSmall: (piece: string) => boolean, level = 0): Generator<string> {
  const at = BREAKS[level];
  if (!at || isSmall(text)) yield text;
  else for (const piece of text.split(at)) yield* piecesOf(piece, isSmall, level + 1);
}

const splitText = (text: string, budget: Budget, wrap: (piece: string) => string): Generator<string> =>
  runsOf(
    piecesOf(text, (piece) => fits(wrap(piece), budget)),
    budget,
    wrap,
  );

/** Each part of a code block has its fences, and each part of a table its head, unless those would fill half of it. */
function splitLeaf({ text, isCode }: Block, budget: Budget): Generator<string> {
  const head = (isCode ? /^.*\n/ : TABLE_HEAD).exec(text)?.[0] ?? '';
  const rest = text.slice(head.length).trimEnd();
  const lastLine = rest.slice(rest.lastIndexOf('\n') + 1);
  const foot = isCode && /^[ >]*(`{3,}|~{3,})$/.test(lastLine) ? lastLine : '';
  if (!head || sizeOf(head + foot, budget) > budget.tokens / 2) return piecesOf(text, (piece) => fits(piece, budget));
  const wrap = (body: string): string => `${head}${body.replace(/\n?$/, '\n')}${foot && `${foot}\n`}\n`;
  const body = rest.slice(0, rest.length - foot.length);
  if (isCode) return splitText(body, budget, wrap);
  return splitRows(body, budget, wrap);
}

/** A row that fits only without the head stays whole, and goes without it. */
function* splitRows(body: string, budget: Budget, wrap: (rows: string) => string): Generator<string> {
  let rows: string[] = [];
  for (const row of `${body}\n`.split(/(?<=\n)/)) {
    if (fits(wrap(row), budget)) {
      rows.push(row);
      continue;
    }
    yield* runsOf(rows, budget, wrap);
    rows = [];
    yield* fits(row, budget) ? [wrap(''), `${row}\n`] : splitText(row, budget, wrap);
  }
  yield* runsOf(rows, budget, wrap);
}

/** What fits stays whole. A paragraph that does not is given as its sentences, which fill up the chunk before it. */
function* wholeBlocks(blocks: readonly Block[], budget: Budget, before = ''): Generator<string> {
  /** The labels that wait for what they name, so that no chunk ends on one. */
  let labels = before;
  for (const block of blocks) {
    if (labels && sizeOf(labels, budget) > budget.tokens / 2) {
      yield* piecesOf(labels, (piece) => fits(piece, budget));
      labels = '';
    }
    const text = labels + block.text;
    if (block.isLabel) {
      labels = text;
      continue;
    }
    if (fits(text, budget)) yield text;
    else if (block.children.length) yield* wholeBlocks(block.children, budget, labels);
    else if (!labels) yield* splitLeaf(block, budget);
    else {
      const [first = '', ...rest] = splitLeaf(block, { ...budget, tokens: budget.tokens - sizeOf(labels, budget) - 1 });
      yield* fits(labels + first, budget) ? [labels + first, ...rest] : [labels, first, ...rest];
    }
    labels = '';
  }
  if (labels) yield* piecesOf(labels, (piece) => fits(piece, budget));
}

type Section = Pick<Chunk, 'headings' | 'fragment'> & { readonly blocks: readonly Block[] };

/** A heading begins a section, but for one that comes right after a higher heading. */
function* sectionsOf(blocks: readonly Block[]): Generator<Section> {
  let path: NonNullable<Block['heading']>[] = [];
  let section: Block[] = [];
  const finished = (): Section => ({
    fragment: path.findLast(({ anchor }) => anchor)?.anchor,
    headings: path.flatMap(({ text }) => text || []),
    blocks: section,
  });
  for (const block of blocks) {
    const { heading } = block;
    const above = section.at(-1)?.heading;
    if (heading && section.length && !(above && above.level < heading.level)) {
      yield finished();
      section = [];
    }
    if (heading) path = [...path.filter(({ level }) => level < heading.level), heading];
    section.push(block);
  }
  if (section.length) yield finished();
}

export function* chunksOf(markdown: string, tokens: number, count: TokenCounter): Generator<Chunk> {
  const budget = { tokens, count };
  for (const { blocks, ...place } of sectionsOf(blocksOf(markdown))) {
    const reserved = blocks.reduce((sum, { heading, text }) => sum + (heading ? sizeOf(text, budget) + 1 : 0), 0);
    for (const run of runsOf(wholeBlocks(blocks, { ...budget, reserved }), budget)) {
      const text = trimmed(run);
      if (text) yield { ...place, text, tokens: count(text) };
    }
  }
}
