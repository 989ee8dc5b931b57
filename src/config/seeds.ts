import { createRequire } from 'node:module';
import { causeOf, UsageError } from '../errors.js';

const HAS_SCHEME = /^[a-z][a-z\d+.-]*:(?!\d+([/?#]|$))/i;
/** Hosts that seldom have a certificate. */
const LOCAL_HOST = /^(localhost|.*\.localhost|[\d.]+|\[.*\])$/;
const HAS_ADDRESS = /:\/|\w\.[a-z]{2}/i;
const URL_CELL = /[,;\t]"?https?:\/\//i;
const URL_COLUMN = /^(url|link|address|website|网址|網址|链接)s?$/i;

interface Row {
  readonly record: readonly string[];
  readonly info: { readonly lines: number };
}

/** A seed as people type it, as a full URL. Without a scheme it gets https, or http for an address or localhost. */
export function seedUrl(typed: string): string | undefined {
  const text = typed.trim();
  const hasScheme = HAS_SCHEME.test(text);
  const url = URL.parse(hasScheme ? text : `https://${text}`);
  if (!url || !/^https?:$/.test(url.protocol)) return undefined;
  if (hasScheme) return url.href;
  if (url.username || /^(\/(?!\/)|\.|\d+$)/.test(text)) return undefined;
  if (LOCAL_HOST.test(url.hostname) || url.port) return new URL(`http://${text}`).href;
  return url.hostname.includes('.') ? url.href : undefined;
}

/** The one cell of a line: without a comment, a spreadsheet's quotes or its empty columns. */
function cellOf(line: string): string {
  const bare = line
    .replace(/(^|\s)#.*/, '')
    .trim()
    .replace(/^[,;]+|(?<![,;])[,;]+$/g, '')
    .trim();
  const cell = /^".*"$/.test(bare) ? bare.slice(1, -1).replaceAll('""', '"').trim() : bare;
  return cell.startsWith('#') ? '' : cell;
}

/** The column of URLs in a table with a header, by the index of each line. */
function columnOf(lines: readonly string[], headerAt: number, name: string): string[] {
  const delimiter = /[,;\t]/.exec(cellOf(lines[headerAt] ?? ''))?.[0];
  // Every command loads this module, and few read a table.
  const { parse } = createRequire(import.meta.url)('csv-parse/sync') as typeof import('csv-parse/sync');
  const cells = lines.map(() => '');
  try {
    const options = { delimiter, from_line: headerAt + 1, relax_column_count: true, relax_quotes: true, info: true };
    const [header, ...rows] = parse(lines.join('\n'), options) as unknown as Row[];
    const named = header?.record.findIndex((title) => URL_COLUMN.test(title.trim())) ?? -1;
    const column = named >= 0 ? named : Math.max(0, rows[0]?.record.findIndex((cell) => /:\/\//.test(cell)) ?? 0);
    for (const { record, info } of rows) cells[info.lines - 1] = record[column]?.replace(/^\s*#.*/s, '').trim() ?? '';
  } catch (error) {
    throw new UsageError(`${name} is not a valid table: ${causeOf(error)}`);
  }
  return cells;
}

const QUOTED_CELL = /^#.*|(?<=^|[,;\t])"[^"]*(?:""[^"]*)*"(?=[,;\t]|$)/gm;

/** A row whose quoted cells hold line breaks becomes one line. Empty lines follow it, so that later ones keep their numbers. */
function linesOf(text: string): string[] {
  return text
    .replace(/\r\n?/g, '\n')
    .replace(QUOTED_CELL, (cell) => cell.replaceAll('\n', '\r'))
    .split('\n')
    .flatMap((row) => row.split('\r').map((_, index, parts) => (index ? '' : parts.join(' '))));
}

/** The URLs of a seed file: one a line, or a column of a CSV file whose header is passed over. */
export function parseSeedList(text: string, name: string): string[] {
  const lines = linesOf(text);
  const plain = lines.map(cellOf);
  // In a table, a "#" before the URL's column begins no comment.
  const firstAt = plain.findIndex(
    (cell, index) => HAS_ADDRESS.test(cell) || (cell && URL_CELL.test(lines[index] ?? '')),
  );
  const headerAt = plain.slice(0, Math.max(0, firstAt)).findLastIndex(Boolean);
  const isTable = [plain[headerAt], lines[firstAt]].every((line) => /[,;\t]/.test(line ?? ''));
  const seeds: string[] = [];
  for (const [index, cell] of (isTable ? columnOf(lines, headerAt, name) : plain).entries()) {
    if (!cell) continue;
    const url = /^\S+\s+https?:\/\//i.test(cell) ? undefined : seedUrl(cell);
    const isHeader = !seeds.length && !HAS_ADDRESS.test(cell);
    if (url) seeds.push(url);
    else if (!isHeader)
      throw new UsageError(`${name}, line ${index + 1}: expected one http or https URL, but got "${cell}"`);
  }
  if (!seeds.length) throw new UsageError(`${name} holds no URL`);
  return seeds;
}
