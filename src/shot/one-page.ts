/** A `VisitSource` of one URL, which follows its redirects. */

import { Admission } from '../discovery/admission.js';
import type { Capture, Visit, VisitSource } from '../model.js';
import { refuseHop } from '../pipeline/redirects.js';
import { Scope } from '../urls/scope.js';

export class OnePage implements VisitSource {
  /** The URL and each place that it redirected to. */
  readonly path: string[];
  capture?: Capture;
  #isLeased = false;
  #onChange: (() => void)[] = [];

  constructor(url: string) {
    this.path = [url];
  }

  take(): Visit | undefined {
    if (this.#isLeased || this.capture) return undefined;
    this.#isLeased = true;
    return { id: this.path.length, url: this.path.at(-1) as string, fullLoad: true };
  }

  started(): void {}

  async settle(_visit: Visit, capture: Capture): Promise<void> {
    if (capture.kind === 'redirect' && /^https?:/.test(capture.to)) {
      const anywhere = new Admission(new Scope('any', []), { include: [], exclude: [], allowUnsafe: true });
      const refusal = refuseHop(this.path, capture.to, true, anywhere);
      if (refusal) this.capture = { kind: 'failure', fetchedBy: capture.fetchedBy, ...refusal };
      else this.path.push(capture.to);
    } else this.capture = capture;
    this.#isLeased = false;
    for (const listener of this.#onChange) listener();
  }

  done(): boolean {
    return this.capture !== undefined;
  }

  onChange(listener: () => void): void {
    this.#onChange.push(listener);
  }
}
