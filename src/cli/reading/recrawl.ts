import type { Command } from 'commander';
import { count } from '../../config/values.js';
import type { ChangeOptions } from '../../query/changes.js';
import { addFlags, flagOf, typedOptions } from '../flags.js';
import { showProgress } from '../progress.js';
import { stopOnSignals } from '../signals.js';
import { number, print, quoted, say } from '../terminal.js';
import { indented } from './diagnostics.js';
import { checked, printJson, storedCommand, withCrawl } from './stored.js';

interface Flags extends ChangeOptions {
  readonly withoutHooks?: boolean;
  readonly json?: boolean;
  readonly quick?: boolean;
}

const UNCHECKED_SHOWN = 10;

function printChanges(dir: string, { json, diff, recrawl }: Flags): Promise<void> {
  return withCrawl(dir, (crawl) => {
    const counts = { new: 0, changed: 0, gone: 0, restyled: 0 };
    for (const change of crawl.changes({ diff, recrawl })) {
      counts[change.kind]++;
      if (json) printJson(change);
      else print([`${change.kind} ${change.url}`, ...indented(change.diff ? [change.diff] : [])].join('\n'));
    }
    say(
      Object.entries(counts)
        .filter(([kind, pages]) => pages || kind !== 'restyled')
        .map(([kind, pages]) => `${number(pages)} ${kind}`)
        .join(', '),
    );
    if (counts.restyled && !json) say(`Their pictures: dowser changes ${quoted(dir)} --json`);
  });
}

async function recrawl(dir: string, flags: Flags, command: Command): Promise<void> {
  const { startRecrawl } = await import('../../crawl/recrawl.js');
  const running = startRecrawl(
    dir,
    { ...typedOptions(command), quick: flags.quick, withoutHooks: flags.withoutHooks },
    { label: flagOf },
  );
  const undos = [stopOnSignals(() => void running.stop()), showProgress(running)];
  const { isConcluded, unchecked, phase } = await running.finished.finally(() => {
    for (const undo of undos) undo();
  });
  if (!isConcluded) return say(`The recrawl is unfinished (${phase}). Go on: dowser recrawl ${quoted(dir)}`);
  await printChanges(dir, flags);
  if (phase === 'max-pages') say('--max-pages is spent, so no further URL was visited. Raise it to find new pages.');
  if (!unchecked.length) return;
  const shown = unchecked.slice(0, UNCHECKED_SHOWN).map(({ url, message }) => `${url} (${message})`);
  say([`${number(unchecked.length)} could not be checked, and are kept as they were:`, ...indented(shown)].join('\n'));
}

const withChangeFlags = (command: Command): Command =>
  command.option('--diff', 'show how each changed page differs').option('--json', 'print one JSON object a line');

export function addRecrawlCommands(program: Command): void {
  const command = storedCommand(
    program,
    'recrawl',
    'visit again, and print the pages that are new, changed, restyled or gone',
  );
  command.option('--quick', 'visit only the seeds, what is new, and what a sitemap or feed dates as changed');
  command.option('--without-hooks', 'go on without the hooks that a program gave the crawl');
  addFlags(withChangeFlags(command).action(recrawl), ({ resumable }) => resumable === true);
  withChangeFlags(storedCommand(program, 'changes', 'print again what a recrawl found'))
    .option('--recrawl <n>', 'which recrawl; the first is 1 (default: the latest)', checked(count(1)))
    .action(printChanges);
}
