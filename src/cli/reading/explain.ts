import { join } from 'node:path';
import type { Command } from 'commander';
import type { Explanation } from '../../query/explanation.js';
import { number, print } from '../terminal.js';
import { diagnosticLines, indented, section } from './diagnostics.js';
import { printJson, storedCommand, withCrawl } from './stored.js';

const figure = (value: unknown): string => (typeof value === 'number' ? value.toFixed(3) : JSON.stringify(value));
const withText = ({ url, text }: { url: string; text?: string }): string => (text ? `${url} "${text}"` : url);

function stateLines({
  url,
  finalUrl,
  title,
  state,
  reason,
  message,
  cutShort,
  stoppedBy,
  visitOrder,
  order,
}: Explanation): string[] {
  const turn = visitOrder ? `number ${number(visitOrder)} to be visited` : 'never visited';
  return [
    ...(title ? [`Title: ${title}`] : []),
    `State: ${state}${reason ? ` (${reason})` : ''}${message ? `: ${message}` : ''}`,
    ...(stoppedBy ? [`The crawl stopped before its turn (${stoppedBy})`] : []),
    ...(finalUrl && finalUrl !== url ? [`Led to: ${finalUrl}`] : []),
    ...(cutShort ? [`Cut short: ${cutShort}`] : []),
    `Order: ${turn} (${order})`,
  ];
}

function attemptLines({ attempts, url: linked }: Explanation, dir: string): string[] {
  return attempts.flatMap(({ at, ms, url, fetchedBy, outcome, status, message, screenshot, diagnostics }, index) => {
    const facts = [status && `HTTP ${status}`, `by ${fetchedBy}`, `${number(ms)} ms`, url !== linked && `at ${url}`];
    const detail = message && message !== `HTTP ${status}` ? `: ${message}` : '';
    return [
      `${index + 1}. ${at} ${outcome}${detail} (${facts.filter(Boolean).join(', ')})`,
      ...indented([
        ...(diagnostics ? diagnosticLines(diagnostics) : []),
        ...(screenshot ? [`Screenshot: ${join(dir, screenshot)}`] : []),
      ]),
    ];
  });
}

function explanationLines(found: Explanation, dir: string): string[] {
  const { path, linkedFrom, inlinks, scoreParts, relevance, evidence, pdf, changes } = found;
  const more = inlinks - linkedFrom.length;
  return [
    found.url,
    ...stateLines(found),
    ...section(
      `Path (depth ${found.depth})`,
      path.map((step) => `${step.via.padEnd(7)} ${withText(step)}`),
    ),
    ...(inlinks > 1
      ? section('Linked from', [...linkedFrom.map(withText), ...(more > 0 ? [`and ${number(more)} more`] : [])])
      : []),
    `Score: ${figure(found.score)}`,
    ...indented(Object.entries(scoreParts).map(([name, value]) => `${figure(value).padStart(6)} ${name}`)),
    ...(relevance === undefined ? [] : [`Relevance: ${figure(relevance)}`]),
    ...section('Attempts', attemptLines(found, dir)),
    ...section(
      'Files',
      Object.values({ ...evidence, ...(pdf && { pdf }) }).map((file) => join(dir, file)),
    ),
    ...section(
      'Recrawls',
      changes.map(
        ({ recrawl, kind, earlier }) =>
          `${recrawl}. ${kind}${earlier?.files[0] ? `; it was ${join(dir, earlier.files[0])}` : ''}`,
      ),
    ),
  ];
}

async function explain(dir: string, url: string, { json }: { json?: boolean }): Promise<void> {
  const found = await withCrawl(dir, (crawl) => crawl.explain(url));
  if (json) printJson(found);
  else print(explanationLines(found, dir).join('\n'));
}

export function addExplainCommand(program: Command): void {
  storedCommand(program, 'explain', 'tell why a URL was first, skipped or missed')
    .argument('<url>', "a URL, or a path on the first seed's site")
    .option('--json', 'print one JSON object')
    .action(explain);
}
