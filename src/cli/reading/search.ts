import type { Command } from 'commander';
import { count } from '../../config/values.js';
import { UsageError } from '../../errors.js';
import type { SearchHit, SearchOptions } from '../../query/search/search.js';
import { inert } from '../../text/inert.js';
import { say } from '../terminal.js';
import { checked, printJson, storedCommand, withCrawl } from './stored.js';

interface Flags extends SearchOptions {
  readonly json?: boolean;
  readonly similar?: string;
}

function hitText({ url, title, snippet, highlights }: SearchHit, rank: number): string {
  const [open, close] = process.stdout.hasColors?.() ? ['\x1b[1;33m', '\x1b[0m'] : ['«', '»'];
  const marked = highlights.reduceRight(
    (text, [start, end]) => text.slice(0, start) + open + text.slice(start, end) + close + text.slice(end),
    inert(snippet),
  );
  return `${rank}. ${inert(title || url)}\n   ${inert(url)}\n   ${marked}\n\n`;
}

async function search(dir: string, words: string[], { json, similar, ...options }: Flags): Promise<void> {
  if (words.length > 0 === (similar !== undefined))
    throw new UsageError('give either words to look for, or --similar and a URL');
  const hits = await withCrawl(dir, (crawl) =>
    similar === undefined ? crawl.search(words.join(' '), options) : crawl.similar(similar, options),
  );
  for (const [index, hit] of hits.entries())
    json ? printJson(hit) : process.stdout.write(hitText(hit, (options.offset ?? 0) + index + 1));
  if (!hits.length) say('No page matches.');
}

export function addSearchCommand(program: Command): void {
  storedCommand(program, 'search', 'find saved pages by their words, even while the crawl runs')
    .argument('[query...]', 'words, "a phrase" or a prefix*')
    .option('--similar <url>', 'find the pages most like this one instead')
    .option('--limit <n>', 'how many hits to print (default: 10)', checked(count(1)))
    .option('--offset <n>', 'how many of the best hits to pass over', checked(count(0)))
    .option('--json', 'print one JSON object a line')
    // A query may look like a flag, as "-fPIC" does.
    .allowUnknownOption()
    .action(search);
}
