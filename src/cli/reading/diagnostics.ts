import type { Diagnostics } from '../../model.js';

export const indented = (lines: readonly string[]): string[] => lines.map((line) => line.replace(/^/gm, '  '));

/** A heading over its lines, or nothing if there are none. */
export const section = (heading: string, lines: readonly string[]): string[] =>
  lines.length ? [`${heading}:`, ...indented(lines)] : [];

const IS_FAULT = /^(exception|error|assert|warning)$/;

/** The console's errors and warnings, the requests that failed, and what was waited for. */
export const diagnosticLines = ({ console, failedRequests, waitedFor, blockedHosts = [] }: Diagnostics): string[] => [
  ...section(
    'Console',
    console.filter(({ level }) => IS_FAULT.test(level)).map(({ level, text }) => `${level}: ${text}`),
  ),
  ...section(
    'Failed requests',
    failedRequests.map(({ url, error }) => `${url} (${error})`),
  ),
  ...section('Waited for', waitedFor),
  ...section('Adverts and analytics, which --trackers load lets in', blockedHosts),
];
