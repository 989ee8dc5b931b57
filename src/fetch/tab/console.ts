import type { CDPSession } from 'playwright';
import type { Diagnostics } from '../../model.js';

const MOST_LINES = 50;
const MOST_CHARS = 1000;

/** What a page has logged and thrown. A chatty page cannot crowd out its own errors. */
export class ConsoleLog {
  lines: Diagnostics['console'][number][] = [];

  constructor(cdp: CDPSession) {
    cdp.on('Runtime.consoleAPICalled', ({ type, args }) =>
      this.#add(type, args.map(({ value, description }) => description ?? value).join(' ')),
    );
    cdp.on('Runtime.exceptionThrown', ({ exceptionDetails: { exception, text } }) => {
      this.#add('exception', exception?.description ?? `${text} ${exception?.value ?? ''}`);
    });
  }

  #add(level: string, text: string): void {
    const room = level === 'exception' || level === 'error' ? 2 * MOST_LINES : MOST_LINES;
    if (this.lines.length < room) this.lines.push({ level, text: text.slice(0, MOST_CHARS) });
  }
}
