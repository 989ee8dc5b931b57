/** The problems that one visit shows. Pure. */
import type { Diagnostics, PageRecord } from '../../model.js';
import { withoutFragment } from '../../urls/normalise.js';
import type { Finding } from './problem.js';

type Visited = Pick<PageRecord, 'url' | 'finalUrl' | 'reason' | 'message' | 'cutShort'>;

/** One cause gives other ids, times and addresses on each page. */
const patternOf = (message: string): string => message.replace(/https?:\/\/\S+|[\w-]*\d[\w-]*/g, '*');

/** Without the stack that follows an error's message. */
const messageOf = (text: string): string => text.split(/\n\s+at /, 1)[0]?.trim() ?? '';

function consoleFindings({ url, finalUrl = url }: Visited, lines: Diagnostics['console']): Finding[] {
  return lines.flatMap(({ level, text, source }) => {
    if (level !== 'exception' && level !== 'error' && level !== 'assert') return [];
    const message = messageOf(text);
    // A template's inline script is in every page, at another line of each.
    const isInline = !source || withoutFragment(source.url) === withoutFragment(finalUrl);
    const place = isInline ? '' : `${source.url.split('?', 1)[0]}:${source.line}`;
    const kind = level === 'exception' ? 'script-error' : 'console-error';
    return { kind, message, ...source, cause: `${place} ${patternOf(message)}` };
  });
}

/** A query that holds only a number or a version is there to get past caches. */
const withoutCacheBuster = (url: string): string => url.replace(/\?((_|t|v|ts|ver|version)=[\w.-]+|[\d.]+)$/, '');

export function findingsOf(page: Visited, diagnostics?: Omit<Diagnostics, 'waitedFor'>): Finding[] {
  const { reason, message = '', cutShort } = page;
  const found = consoleFindings(page, diagnostics?.console ?? []);
  for (const { url, error } of diagnostics?.failedRequests ?? [])
    found.push({ kind: 'failed-request', url, message: error, cause: `${withoutCacheBuster(url)} ${error}` });
  if (reason === 'blank') found.push({ kind: 'blank', message, cause: patternOf(message) });
  const lack = reason === 'crash' ? message : cutShort;
  if (lack) found.push({ kind: 'incomplete', message: lack, cause: patternOf(lack) });
  return found;
}
