import type { Command } from 'commander';
import type { Suggestion } from '../../content/lists/suggest.js';
import { isGetOption } from '../../query/get-options.js';
import { addFlags, flagOf, typedOptions } from '../flags.js';
import { stopOnSignals } from '../signals.js';
import { number, print, quoted, say } from '../terminal.js';
import { printJson } from './stored.js';

const ROWS_SHOWN = 3;
const VALUE_CHARS = 70;

function linesOf({ item, extract, rows, responses }: Suggestion, index: number): string[] {
  const width = Math.max(...Object.keys(extract).map(({ length }) => length));
  const shown = rows
    .slice(0, ROWS_SHOWN)
    .flatMap((row) => [
      ...Object.entries(row).flatMap(([name, value]) =>
        value === null ? [] : `   ${name.padEnd(width)}  ${[value].flat().join('; ').slice(0, VALUE_CHARS)}`,
      ),
      '',
    ]);
  const flags = [
    `--item ${quoted(item)}`,
    ...Object.entries(extract).map((field) => `--extract ${quoted(field.join('='))}`),
  ];
  const captures = responses.map(
    (url) => `--capture ${quoted(new URL(url).pathname.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'))}`,
  );
  const asJson = [...new Set(captures)].map((flag) => `   The page loads these rows as JSON, which ${flag} keeps`);
  return [`${index + 1}. ${number(rows.length)} rows`, ...shown, `   ${flags.join(' ')}`, ...asJson, ''];
}

async function suggest(url: string, { json }: { json?: boolean }, command: Command): Promise<void> {
  const { suggestAt } = await import('../../query/get.js');
  const stop = new AbortController();
  const ignoreSignals = stopOnSignals(() => stop.abort());
  const lists = await suggestAt(url, { ...typedOptions(command), signal: stop.signal }, { label: flagOf, notice: say })
    .catch((error: unknown) => (stop.signal.aborted ? undefined : Promise.reject(error)))
    .finally(ignoreSignals);
  if (lists?.length === 0) say('No list was found on this page. "dowser shot" shows what the browser saw');
  for (const [index, list] of (lists ?? []).entries()) {
    if (json) printJson(list);
    else print(linesOf(list, index).join('\n'));
  }
}

export function addSuggestCommand(program: Command): void {
  const command = program
    .command('suggest')
    .description('find the lists on a page, and print their first rows and the flags that scrape them')
    .argument('<url>', 'the page')
    .option('--json', 'print one JSON object a line, with all its rows')
    .action(suggest);
  addFlags(command, (entry) => isGetOption(entry) && entry.group !== 'Scraping');
}
