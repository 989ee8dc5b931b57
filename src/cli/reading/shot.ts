import type { Command } from 'commander';
import { sandboxNotice } from '../../fetch/browser/sandbox.js';
import { SHOT_OPTION_KEYS } from '../../shot/option-keys.js';
import type { ScriptsAdded } from '../../shot/report.js';
import type { Shot } from '../../shot/shot.js';
import { addFlags, flagOf, typedOptions } from '../flags.js';
import { stopOnSignals } from '../signals.js';
import { number, print, say } from '../terminal.js';
import { diagnosticLines, indented, section } from './diagnostics.js';
import { printJson } from './stored.js';

const SAMPLES = 5;
const SAMPLE_CHARS = 120;

function addedLines({ rawCharacters, renderedCharacters, lines, links }: ScriptsAdded): string[] {
  const samples = (all: readonly string[]): string[] =>
    indented(all.slice(0, SAMPLES).map((text) => `+ ${text.slice(0, SAMPLE_CHARS)}`));
  return [
    `Text: ${number(rawCharacters)} characters in the raw HTML, ${number(renderedCharacters)} once rendered`,
    `Lines that JavaScript added: ${number(lines.length)}`,
    ...samples(lines),
    `Links that JavaScript added: ${number(links.length)}`,
    ...samples(links),
  ];
}

function shotLines(shot: Shot): string[] {
  const { url, redirects, status, contentType, title, problem, cutShort, scriptsAdded, fields = {}, files } = shot;
  return [
    url,
    ...redirects.map((to) => `Led to: ${to}`),
    ...(status ? [`Answer: HTTP ${status}${contentType ? `, ${contentType}` : ''}`] : []),
    ...(title ? [`Title: ${title}`] : []),
    ...(problem ? [`Problem (${problem.reason}): ${problem.message}`] : []),
    ...(cutShort ? [`Cut short: ${cutShort}`] : []),
    ...diagnosticLines(shot),
    ...(scriptsAdded ? addedLines(scriptsAdded) : []),
    ...section(
      'Fields',
      Object.entries(fields).map(([name, value]) => `${name}: ${JSON.stringify(value)}`),
    ),
    ...section('Answers that hold its rows, for --capture', shot.rowsFrom ?? []),
    ...section('Files', Object.values(files)),
  ];
}

async function shot(url: string, { json }: { json?: boolean }, command: Command): Promise<void> {
  const { takeShot } = await import('../../shot/shot.js');
  const stop = new AbortController();
  const ignoreSignals = stopOnSignals(() => stop.abort());
  const caller = { label: flagOf, onNoSandbox: sandboxNotice(say) };
  const taken = await takeShot(url, { ...typedOptions(command), signal: stop.signal }, caller)
    .catch((error: unknown) => (stop.signal.aborted ? undefined : Promise.reject(error)))
    .finally(ignoreSignals);
  if (!taken) return;
  if (json) printJson(taken);
  else print(shotLines(taken).join('\n'));
  if (!taken.status) process.exitCode = 1;
}

export function addShotCommand(program: Command): void {
  const command = program
    .command('shot')
    .description('load one page, and report what it shows and what went wrong')
    .argument('<url>', 'the page')
    .option('-o, --out <dir>', 'where its files go (default: storage/shots/<host>-<date-time>)')
    .option('--json', 'print one JSON object')
    .action(shot);
  addFlags(command, ({ key }) => SHOT_OPTION_KEYS.some((each) => each === key));
}
