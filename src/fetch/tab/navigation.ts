import type { Capture, HeaderMap } from '../../model.js';
import type { Download } from '../http/read.js';

/** One visit's claim on a tab's main frame. */
export class Navigation {
  /** The latest answer for the page. A reload replaces it. */
  answer?: { readonly status: number; readonly headers: HeaderMap };
  /** When the page was last asked for, and how long its server took to begin the answer. */
  sentAt = 0;
  latencyMs?: number;
  /** The answer to its first request, if that is at hand. */
  handed?: Download;
  /** How often the page has been asked for. */
  requests = 0;
  /** The network's id of the latest of those requests. */
  requestId?: string;
  /** Resolves if the visit ends with no page to read: a redirect, a file, a body over the limit. */
  readonly ended: Promise<Capture>;
  isEnding = false;
  /** The page has been read, so wherever it wants to go now, it stays. */
  isClosed = false;
  /** A consent banner is being answered, which may reload the page but must not lead away from it. */
  mayOnlyReload = false;
  /** The page is to be drawn by a running app, with no load. */
  isInApp = false;
  #resolve: (capture: Capture | Promise<Capture>) => void = () => {};

  constructor(
    readonly url: string,
    readonly started: () => void,
  ) {
    this.ended = new Promise((resolve) => {
      this.#resolve = resolve;
    });
    this.ended.catch(() => {});
  }

  end(capture: Capture | Promise<Capture>): void {
    this.isEnding = true;
    this.#resolve(capture);
  }

  close(): void {
    this.isClosed = true;
  }
}
