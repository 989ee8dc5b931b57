/** A site may change its scripts after a shortcut's last check, so the last page of each shortcut is checked as the crawl ends. */
import type { Capture, Visit } from '../model.js';

export class ClosingChecks {
  /** The address of the latest page that each shortcut served, by the shortcut's name. */
  readonly #unchecked = new Map<string, string>();
  #running = 0;

  /** `check` loads the page in full and acts on the result. It must not reject. */
  constructor(private readonly check: (url: string) => Promise<void>) {}

  get areDone(): boolean {
    return !this.#unchecked.size && !this.#running;
  }

  note({ url }: Visit, { shortcut, runsScripts }: Capture): void {
    if (shortcut && runsScripts) this.#unchecked.set(shortcut, url);
  }

  /** Calls `ended` after each check. */
  start(ended: () => void): void {
    for (const url of this.#unchecked.values()) {
      this.#running++;
      void this.check(url).then(() => {
        this.#running--;
        ended();
      });
    }
    this.#unchecked.clear();
  }
}
