/** Takes the credentials out of a Playwright trace, which records every header and the context's options. */
import Zip from 'adm-zip';

interface TraceEvent {
  readonly type?: string;
  readonly class?: string;
  readonly callId?: string;
  readonly options?: Record<string, unknown>;
}

/** Calls that carry headers, cookies or storage. They are the crawler's own, and say nothing of the page. */
const PRIVATE_CALLS = /^(CDPSession|BrowserContext|APIRequestContext)$/;

function scrubEvents(lines: string, secretHeaders: readonly string[]): string {
  const withoutSecrets = (key: string, value: unknown): unknown => {
    if (!Array.isArray(value)) return value;
    if (key === 'headers') return value.filter(({ name }) => !secretHeaders.includes(String(name).toLowerCase()));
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

export function scrubTrace(trace: Buffer, secretHeaders: readonly string[]): Buffer {
  const zip = new Zip(trace);
  for (const entry of zip.getEntries()) {
    if (/^[^/]*\.(trace|network)$/.test(entry.entryName))
      entry.setData(scrubEvents(entry.getData().toString(), secretHeaders));
  }
  return zip.toBuffer();
}
