import type { CDPSession } from 'playwright';
import type { Diagnostics } from '../../model.js';

type Line = Diagnostics['console'][number];

interface CallFrame {
  readonly url?: string;
  readonly lineNumber: number;
}

const MOST_LINES = 50;
const MOST_CHARS = 1000;

/** Evaluated code has no address, and neither have the crawler's own wrappers of the page's functions. */
function sourceOf(frames: readonly CallFrame[] = []): Line['source'] {
  const frame = frames.find(({ url }) => url?.startsWith('http'));
  return frame?.url ? { url: frame.url.slice(0, MOST_CHARS), line: frame.lineNumber + 1 } : undefined;
}

/** A description is the error's class, its message and its stack. */
const messageOf = (description: string): string => description.replace(/^\w*Error: |\n.*/gs, '');

/** What a page has logged and thrown. A chatty page cannot crowd out its own errors. */
export class ConsoleLog {
  lines: Line[] = [];

  /** Is told the message of each error that the page throws, or catches and logs. */
  onThrown?: (message: string) => void;

  constructor(cdp: CDPSession) {
    cdp.on('Runtime.consoleAPICalled', ({ type, args, stackTrace }) => {
      this.add(type, args.map(({ value, description }) => description ?? value).join(' '), stackTrace?.callFrames);
      const error = type === 'error' ? args.find(({ subtype }) => subtype === 'error') : undefined;
      if (error) this.onThrown?.(messageOf(error.description ?? ''));
    });
    cdp.on('Runtime.exceptionThrown', ({ exceptionDetails }) => {
      const { exception, text, stackTrace } = exceptionDetails;
      const frames = [exceptionDetails, ...(stackTrace?.callFrames ?? [])];
      this.add('exception', exception?.description ?? `${text} ${exception?.value ?? ''}`, frames);
      this.onThrown?.(messageOf(exception?.description ?? String(exception?.value)));
    });
  }

  add(level: string, text: string, frames?: readonly CallFrame[]): void {
    const isError = level === 'exception' || level === 'error';
    if (this.lines.length >= (isError ? 2 * MOST_LINES : MOST_LINES)) return;
    const source = isError ? sourceOf(frames) : undefined;
    this.lines.push({ level, text: text.slice(0, MOST_CHARS), ...(source && { source }) });
  }
}
