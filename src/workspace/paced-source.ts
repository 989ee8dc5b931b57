/** A crawl's side of the shared pace: a leased visit goes to the renderer only once its host's turn has come. */
import type { Capture, PageCapture, Visit, VisitSource } from '../model.js';
import type { AskedPace } from '../store/hosts.js';
import type { PaceReport, TurnAnswer } from './messages.js';

export interface PaceChannel {
  report(report: PaceReport): void;
  paceOf(host: string): Omit<AskedPace, 'host'>;
}

const hostOf = (visit: Visit): string => new URL(visit.url).host;

export class PacedSource implements VisitSource {
  readonly #held = new Map<number, Visit>();
  readonly #granted: Visit[] = [];
  readonly #unsent = new Set<number>();
  readonly #loading = new Map<number, Visit>();
  readonly #listeners: (() => void)[] = [];
  /** One question is open at a time, so that no more is leased than can start. */
  #asking?: number;
  #onDrained?: () => void;

  constructor(
    private readonly source: VisitSource,
    private readonly channel: PaceChannel,
  ) {}

  take(): Visit | undefined {
    if (this.#onDrained) return undefined;
    const granted = this.#granted.shift();
    if (granted) {
      this.#unsent.add(granted.id);
      this.#loading.set(granted.id, granted);
    } else if (this.#asking === undefined) this.#ask(this.source.take());
    return granted;
  }

  started(visit: Visit): void {
    this.#noteSent(visit);
    this.source.started(visit);
  }

  preview(visit: Visit, page: PageCapture): void {
    this.source.preview?.(visit, page);
  }

  async turn(visit: Visit, url: string, delayMs: number): Promise<void> {
    await this.source.turn?.(visit, url, delayMs);
  }

  async settle(visit: Visit, capture: Capture): Promise<void> {
    this.#noteSent(visit);
    const loading = this.#loading.get(visit.id);
    await this.source.settle(visit, capture);
    // A retry of the same URL may have been taken meanwhile.
    if (this.#loading.get(visit.id) === loading) this.#loading.delete(visit.id);
    if ('status' in capture && capture.status >= 400) {
      const host = hostOf(visit);
      this.channel.report({ type: 'back-off', host, until: this.channel.paceOf(host).notBefore });
    }
    if (!this.#loading.size) this.#onDrained?.();
  }

  done(): boolean {
    return this.source.done();
  }

  onChange(listener: () => void): void {
    this.#listeners.push(listener);
    this.source.onChange(listener);
  }

  handle({ type, visit: id }: TurnAnswer): void {
    const visit = this.#held.get(id);
    if (this.#asking === id) this.#asking = undefined;
    if (type === 'go' && visit) {
      this.#held.delete(id);
      if (this.#onDrained) this.#endTurn(visit);
      else this.#granted.push(visit);
    }
    for (const listener of this.#listeners) listener();
  }

  /** Starts no more visits, and calls back once those in flight have been settled. */
  drain(onDrained: () => void): void {
    this.#onDrained = onDrained;
    for (const visit of this.#granted.splice(0)) this.#endTurn(visit);
    if (!this.#loading.size) onDrained();
  }

  #ask(visit: Visit | undefined): void {
    if (!visit) return;
    const host = hostOf(visit);
    this.#held.set(visit.id, visit);
    this.#asking = visit.id;
    this.channel.report({
      type: 'ask',
      visit: visit.id,
      host,
      delayMs: visit.delayMs ?? this.channel.paceOf(host).delayMs,
    });
  }

  #noteSent(visit: Visit): void {
    if (this.#unsent.delete(visit.id)) this.#endTurn(visit);
  }

  #endTurn(visit: Visit): void {
    this.channel.report({ type: 'sent', visit: visit.id, host: hostOf(visit) });
  }
}
