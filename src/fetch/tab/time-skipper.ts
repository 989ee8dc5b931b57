/** Spares one wait the time in which a page does nothing but wait for its own timers. */
import type { Tab } from './tab.js';
import { GoneDocumentError } from './worlds.js';

/** A ticker would otherwise write for minutes in the seconds that it is given. */
const MOST_SKIPPED_MS = 5000;

export class TimeSkipper {
  #skippedMs = 0;
  #answersAtFirstSkip?: number;
  #isOver = false;

  constructor(private readonly tab: Pick<Tab, 'traffic' | 'worlds' | 'interceptor'>) {}

  /** Servers keep real time, and so may a page that refuses its visitor for a while. */
  maySkip(): boolean {
    const { traffic, interceptor } = this.tab;
    if (!this.#isOver && traffic.dataAnswers > (this.#answersAtFirstSkip ?? traffic.dataAnswers)) {
      this.#isOver = true;
      // The page has asked its server early, so that request does not count as one of a poll.
      traffic.noteProgress();
    }
    const isRefused = (interceptor.navigation?.answer?.status ?? 200) !== 200;
    return !this.#isOver && this.#skippedMs < MOST_SKIPPED_MS && traffic.isIdle && !isRefused;
  }

  async skip(): Promise<void> {
    const { traffic, worlds } = this.tab;
    if (!this.maySkip()) return;
    this.#answersAtFirstSkip ??= traffic.dataAnswers;
    this.#skippedMs += await worlds.call(worlds.main, 'skipIdleTime').catch((error: unknown) => {
      if (!(error instanceof GoneDocumentError)) throw error;
      return 0;
    });
  }
}
