/** Takes the credentials out of a Playwright trace, which records every header and the context's options. */
import Zip from 'adm-zip';
import type { Scrubber } from './scrubber.js';
import { namesCredential } from './secret-values.js';

interface TraceEvent {
  readonly type?: string;
  readonly class?: string;
  readonly callId?: string;
  readonly options?: Record<string, unknown>;
}

/** Calls that carry headers, cookies or storage. They are the crawler's own, and say nothing of the page. */
const PRIVATE_CALLS = /^(CDPSession|BrowserContext|APIRequestContext)$/;

function scrubEvents(lines: string, secretHeaders: readonly string[], scrubber: Scrubber): string {
  const isSecret = (name: string): boolean => secretHeaders.includes(name.toLowerCase()) || namesCredential(name);
  const withoutSecrets = (key: string, value: unknown): unknown => {
    if (typeof value === 'string') return scrubber.text(value);
    if (!Array.isArray(value)) return value;
    if (key === 'headers') return value.filter(({ name }) => !isSecret(String(name)));
    return key === 'cookies' ? [] : value;
  };
  const droppedCalls = new Set<string | undefined>();
  const scrub = (line: string): string[] => {
    const event: TraceEvent = JSON.parse(line);
    if (event.type === 'before' && PRIVATE_CALLS.test(event.class ?? '')) droppedCalls.add(event.callId);
    if (event.callId && droppedCalls.has(event.callId)) return [];
    if (event.type !== 'context-options') return [JSON.stringify(event, withoutSecrets)];
    const { viewport, userAgent, locale } = event.options ?? {};
    return [JSON.stringify({ ...event, options: { viewport, userAgent, locale } })];
  };
  return lines.split('\n').filter(Boolean).flatMap(scrub).join('\n');
}

export function scrubTrace(trace: Buffer, secretHeaders: readonly string[], scrubber: Scrubber): Buffer {
  const zip = new Zip(trace);
  for (const entry of zip.getEntries()) {
    const data = entry.getData();
    const isEvents = /^[^/]*\.(trace|network)$/.test(entry.entryName);
    const scrubbed = isEvents
      ? Buffer.from(scrubEvents(data.toString(), secretHeaders, scrubber))
      : scrubber.bytes(data);
    if (!scrubbed.equals(data)) entry.setData(scrubbed);
  }
  return zip.toBuffer();
}
