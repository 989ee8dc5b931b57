import { type Command, Option } from 'commander';
import { count, oneOf, pattern, share } from '../../config/values.js';
import { UsageError } from '../../errors.js';
import { EXPORT_FORMATS, type ExportFormat, FORMATS } from '../../export/formats.js';
import { DEFAULT_CHUNK_TOKENS, FEWEST_CHUNK_TOKENS } from '../../export/options.js';
import { PAGE_KINDS, type PageKind, STATES, type State } from '../../model.js';
import { number, say } from '../terminal.js';
import { addPartFlags } from './part-flags.js';
import { checked, repeated, storedCommand, withCrawl } from './stored.js';

interface Flags {
  readonly format?: ExportFormat;
  readonly out?: string;
  readonly all?: boolean;
  readonly state?: State[];
  readonly kind?: PageKind[];
  readonly minRelevance?: number;
  readonly include?: string[];
  readonly exclude?: string[];
  readonly content?: string[];
  readonly drop?: string[];
  readonly chunkTokens?: number;
  readonly localLinks?: boolean;
  readonly items?: boolean;
  readonly unique?: boolean;
  readonly uniqueBy?: string[];
  readonly responses?: boolean;
  readonly sinceRecrawl?: number;
}

function formatByName(path = ''): ExportFormat | undefined {
  const name = path.toLowerCase().replace(/\.gz$/, '');
  // `.chunks.jsonl` says more than `.jsonl`.
  return EXPORT_FORMATS.findLast((format) => name.endsWith(`.${FORMATS[format].extension}`));
}

async function exportCrawl(dir: string, { format: given, out, all, state, kind, ...options }: Flags): Promise<void> {
  const path = out === '-' ? undefined : out;
  const format = given ?? formatByName(path) ?? 'jsonl';
  if (!path && process.stdout.isTTY && (format === 'warc' || format === 'wacz' || format === 'site'))
    throw new UsageError(`${format} is not text; give a file with -o, or redirect the output`);
  const states = state ?? (all ? STATES : undefined);
  const leftOut = { count: 0, first: '' };
  const onNoContent = (url: string): void => {
    leftOut.count++;
    leftOut.first ||= url;
  };
  const written = await withCrawl(dir, (crawl) =>
    crawl.export(format, path ?? process.stdout, { ...options, states, kinds: kind, onNoContent, onNotice: say }),
  );
  const noun = options.items ? 'item' : options.responses ? 'answer' : 'record';
  const choice = given ? '' : ` as ${format}${formatByName(path) ? '' : '; --format chooses another'}`;
  if (path) say(`Exported ${number(written)} ${noun}${written === 1 ? '' : 's'} to ${path}${choice}`);
  if (options.responses && !written) say('There are no answers. A crawl keeps those that --capture names');
  if (options.items && !written) say('There are no items. A crawl finds them by --item, by its rules or by onPage');
  if (leftOut.count)
    say(`Pages left out, as --content matches nothing in them: ${number(leftOut.count)}, such as ${leftOut.first}`);
}

export function addExportCommand(program: Command): void {
  const states = (text: string): State[] => text.split(',').map(checked(oneOf(STATES)));
  const kinds = (text: string): PageKind[] => text.split(',').map(checked(oneOf(PAGE_KINDS)));
  const command = storedCommand(program, 'export', "write a crawl's pages in another format")
    .addOption(
      new Option('--format <format>', 'what to write; by default, what -o ends in, or jsonl').choices(EXPORT_FORMATS),
    )
    .option(
      '-o, --out <path>',
      'a file, or a folder for markdown, llms-txt and site; a name in .gz is compressed (default: standard output)',
    )
    .option('--items', 'a row an item, in place of a row a page; for jsonl, json and csv')
    .option('--unique', 'with --items, leave out an item whose fields are all those of an earlier one')
    .option(
      '--unique-by <field>',
      'with --items, keep the first item for each value of this field (repeatable)',
      repeated((name) => name),
    )
    .option('--responses', 'a row for each answer that --capture has kept')
    .option(
      '--since-recrawl <n>',
      'only what this recrawl and later ones found new, changed or gone',
      checked(count(1)),
    )
    .option('--all', 'every known URL, not only the saved pages')
    .option('--state <state>', `only URLs in this state (${STATES.join(', ')}; repeatable)`, repeated(states))
    .option('--kind <kind>', `only pages of this kind (${PAGE_KINDS.join(', ')}; repeatable)`, repeated(kinds))
    .option('--min-relevance <x>', 'only pages at least this relevant, from 0 to 1', checked(share()))
    .option('--include <regex>', 'only URLs that match (repeatable)', repeated(checked(pattern())))
    .option('--exclude <regex>', 'no URLs that match (repeatable)', repeated(checked(pattern())))
    .option(
      '--chunk-tokens <n>',
      `most tokens in a chunk, by the o200k_base tokenizer (default: ${DEFAULT_CHUNK_TOKENS})`,
      checked(count(FEWEST_CHUNK_TOKENS)),
    )
    .option('--local-links', 'in a folder of Markdown, link to the files of exported pages in place of the site')
    .action(exportCrawl);
  addPartFlags(command);
}
