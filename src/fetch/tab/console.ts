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

/** What a page has logged and thrown. A chatty page cannot crowd out its own errors. */
export class ConsoleLog {
  lines: Line[] = [];

  constructor(cdp: CDPSession) {
    cdp.on('Runtime.consoleAPICalled', ({ type, args, stackTrace }) =>
      this.#add(type, args.map(({ value, description }) => description ?? value).join(' '), stackTrace?.callFrames),
    );
    cdp.on('Runtime.exceptionThrown', ({ exceptionDetails }) => {
      const { exception, text, stackTrace } = exceptionDetails;
      const frames = [exceptionDetails, ...(stackTrace?.callFrames ?? [])];
      this.#add('exception', exception?.description ?? `${text} ${exception?.value ?? ''}`, frames);
    });
  }

  #add(level: string, text: string, frames?: readonly CallFrame[]): void {
    const isError = level === 'exception' || level === 'error';
    if (this.lines.length >= (isError ? 2 * MOST_LINES : MOST_LINES)) return;
    const source = isError ? sourceOf(frames) : undefined;
    this.lines.push({ level, text: text.slice(0, MOST_CHARS), ...(source && { source }) });
  }
}
