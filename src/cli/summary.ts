/** A crawl's status in words. */
import { join, relative } from 'node:path';
import type { Status } from '../crawl/status.js';
import { clock, number, quoted } from './terminal.js';

const PHASES: Record<Status['phase'], string> = {
  running: 'Running',
  complete: 'Complete',
  'max-pages': 'Stopped at --max-pages',
  'time-limit': 'Stopped at --time-limit',
  interrupted: 'Interrupted',
  killed: 'Killed',
  error: 'Stopped by an error',
};

function reasonLines({ reasons, states }: Status, state: 'failed' | 'discarded'): string[] {
  const lines = reasons
    .filter((each) => each.state === state)
    .map(({ reason, count, example }) => {
      const shown = example && `${example.url.slice(0, 100)}: ${example.message?.slice(0, 200)}`;
      return `${number(count).padStart(8)} ${reason.padEnd(15)} ${count > 1 ? 'such as ' : ''}${shown}`;
    });
  return lines.length ? [`${number(states[state])} ${state}:`, ...lines] : [];
}

export const omissionLines = ({ omissions }: Pick<Status, 'omissions'>): string[] =>
  omissions.flatMap(({ count, label, example, advice }) => [
    `${number(count)} ${label}${count > 1 ? ', such as' : ':'} ${example.url.slice(0, 100)} (${example.message.slice(0, 200)})`,
    `  ${advice}`,
  ]);

function setAsideLines({ setAside, reasons }: Status): string[] {
  if (!setAside.length) return [];
  const listed = setAside.reduce((sum, { count }) => sum + count, 0);
  const others = (reasons.find(({ reason }) => reason === 'low-yield')?.count ?? 0) - listed;
  return [
    'Set aside, since a sample of each pattern gave nothing new:',
    ...[...setAside, ...(others ? [{ count: others, pattern: 'with other patterns' }] : [])].map(
      ({ count, pattern }) => `${number(count).padStart(8)} ${pattern.slice(0, 200)}`,
    ),
  ];
}

function workerLines({ workers }: Status): string[] {
  return workers.map(({ name, pages, pagesPerSecond, isConnected }) => {
    return `Worker ${name}: ${number(pages)} pages, ${pagesPerSecond.toFixed(1)} pages/s${isConnected ? '' : ' (gone)'}`;
  });
}

function nextSteps({ phase, states, setAside }: Status, dir: string): string[] {
  if (phase === 'running') return [];
  const more = phase === 'max-pages' ? ' --max-pages <more>' : '';
  return [
    ...(states.waiting + states.processing || phase === 'time-limit'
      ? [`Go on:     dowser resume ${quoted(dir)}${more}`]
      : []),
    ...(states.failed ? [`Try again: dowser resume ${quoted(dir)} --retry-failed`] : []),
    ...(setAside.length ? [`Visit all: dowser resume ${quoted(dir)} --exhaustive`] : []),
  ];
}

export function summaryLines(status: Status): string[] {
  const { states, ways, phase, harvestRate, whyBrowser } = status;
  const near = relative('.', status.dir) || '.';
  const dir = near.startsWith('..') ? status.dir : near;
  const how = Object.entries(ways).map(([way, count]) => `${number(count)} ${way}`);
  const pending = states.waiting + states.processing;
  return [
    `${PHASES[phase]}: ${number(states.done)} saved in ${clock(status.elapsedMs)}, ${status.pagesPerSecond.toFixed(1)} pages/s${how.length ? ` (${how.join(', ')})` : ''}`,
    ...(status.error ? [status.error] : []),
    ...(pending ? [`${number(states.waiting)} waiting, ${number(states.processing)} processing`] : []),
    ...(harvestRate === undefined
      ? []
      : [`Harvest rate: ${Math.round(100 * harvestRate)}% of the pages read are on the topic`]),
    ...(whyBrowser
      ? [`Most pages needed the browser, such as ${whyBrowser.url.slice(0, 100)}: ${whyBrowser.message.slice(0, 200)}`]
      : []),
    ...workerLines(status),
    ...reasonLines(status, 'failed'),
    ...reasonLines(status, 'discarded'),
    ...setAsideLines(status),
    ...omissionLines(status),
    ...status.unmatched.map((name) => `Nothing matched ${name}`),
    ...(status.items ? [`Items:     ${number(status.items)}; dowser export ${quoted(dir)} --items -o items.csv`] : []),
    `Pages:     ${join(dir, 'pages')}`,
    `Log:       ${join(dir, 'log.jsonl')}`,
    ...nextSteps(status, dir),
  ];
}

export function hostLines({ hosts }: Status): string[] {
  return hosts.map(({ host, done, failed, waiting, delayMs }) => {
    const delay = delayMs ? `, ${delayMs} ms between pages` : '';
    return `  ${host}: ${number(done)} done, ${number(failed)} failed, ${number(waiting)} waiting${delay}`;
  });
}
