import { type Command, Option } from 'commander';
import type { PartOptions } from '../../export/options.js';
import { isGetOption } from '../../query/get-options.js';
import { inertDocument } from '../../text/inert.js';
import { addFlags, flagOf, typedOptions } from '../flags.js';
import { stopOnSignals } from '../signals.js';
import { print, say } from '../terminal.js';
import { addPartFlags } from './part-flags.js';
import { printJson } from './stored.js';

const FORMATS = ['markdown', 'text', 'html', 'json'] as const;

interface Flags extends PartOptions {
  readonly format: (typeof FORMATS)[number];
}

async function get(url: string, { format, content, drop }: Flags, command: Command): Promise<void> {
  const { getPage } = await import('../../query/get.js');
  const stop = new AbortController();
  const ignoreSignals = stopOnSignals(() => stop.abort());
  const page = await getPage(
    url,
    { ...typedOptions(command), content, drop, signal: stop.signal },
    { label: flagOf, notice: say },
  )
    .catch((error: unknown) => (stop.signal.aborted ? undefined : Promise.reject(error)))
    .finally(ignoreSignals);
  if (!page) return;
  if (page.cutShort) say(`Cut short: ${page.cutShort}`);
  if (format === 'json') return printJson(page);
  if (page.html === undefined && (format === 'html' || !page.text)) {
    say(
      `dowser: ${page.url} is a file (${page.contentType ?? 'of no type'}) with no ${format === 'html' ? 'HTML' : 'text'}`,
    );
    process.exitCode = 1;
  } else print(inertDocument(page[format] ?? ''));
}

export function addGetCommand(program: Command): void {
  const command = program
    .command('get')
    .description('print one page, explored as in a crawl')
    .argument('<url>', 'the page')
    .addOption(
      new Option('--format <format>', 'what to print; json is the record').choices(FORMATS).default('markdown'),
    )
    .action(get);
  addPartFlags(command);
  addFlags(command, isGetOption);
}
