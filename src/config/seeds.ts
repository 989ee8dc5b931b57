import { UsageError } from '../errors.js';

const HAS_SCHEME = /^[a-z][a-z\d+.-]*:(?!\d+([/?#]|$))/i;
/** Hosts that seldom have a certificate. */
const LOCAL_HOST = /^(localhost|.*\.localhost|[\d.]+|\[.*\])$/;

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

/** The URLs of a seed file: one a line, or a one-column CSV whose header is passed over. */
export function parseSeedList(text: string, name: string): string[] {
  const seeds: string[] = [];
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    const cell = cellOf(line);
    if (!cell) continue;
    const url = /^\S+\s+https?:\/\//i.test(cell) ? undefined : seedUrl(cell);
    const isHeader = !seeds.length && !/:\/|\w\.[a-z]{2}/i.test(cell);
    if (url) seeds.push(url);
    else if (!isHeader)
      throw new UsageError(`${name}, line ${index + 1}: expected one http or https URL, but got "${cell}"`);
  }
  if (!seeds.length) throw new UsageError(`${name} holds no URL`);
  return seeds;
}
