import { join } from 'node:path';
import { type Command, Option } from 'commander';
import { oneOf } from '../../config/values.js';
import { PROBLEM_KINDS, type Problem, type ProblemKind } from '../../query/problems/problem.js';
import { number, print, say } from '../terminal.js';
import { indented, section } from './diagnostics.js';
import { checked, printJson, repeated, storedCommand, withCrawl } from './stored.js';

interface Flags {
  readonly json?: boolean;
  readonly kind?: readonly ProblemKind[];
}

const PAGES_SHOWN = 5;
const FOUND_SOME = 3;

function problemLines({ kind, message, url, line, pages, screenshot }: Problem, dir: string): string[] {
  const more = pages.length - PAGES_SHOWN;
  return [
    url ? `${kind} ${url}${line ? `:${line}` : ''}` : kind,
    ...indented([
      message,
      ...pages.slice(0, PAGES_SHOWN).map((page) => `on ${page}`),
      ...(more > 0 ? [`and on ${number(more)} more`] : []),
      ...(pages.length ? [] : ['it is a seed, or in a sitemap']),
      ...(screenshot ? [`screenshot: ${join(dir, screenshot)}`] : []),
    ]),
  ];
}

function listProblems(dir: string, { json, kind: kinds = PROBLEM_KINDS }: Flags): Promise<void> {
  return withCrawl(dir, async (crawl) => {
    const report = await crawl.problems();
    const problems = report.problems.filter(({ kind }) => kinds.includes(kind));
    for (const problem of problems) json ? printJson(problem) : print(problemLines(problem, dir).join('\n'));
    const total = problems.length === 1 ? '1 problem' : `${number(problems.length)} problems`;
    say([total, ...section('Not looked at', report.notLookedAt)].join('\n'));
    if (problems.length) process.exitCode = FOUND_SOME;
  });
}

export function addProblemsCommand(program: Command): void {
  const kinds = new Option('--kind <kind>', `list only this kind; repeatable: ${PROBLEM_KINDS.join(', ')}`);
  storedCommand(program, 'problems', 'list what is wrong across a site, each cause once; exits with 3 if there is any')
    .addOption(kinds.argParser(repeated(checked(oneOf(PROBLEM_KINDS)))))
    .option('--json', 'print one JSON object a line, with every page')
    .action(listProblems);
}
