/** The workers of a run: who can take pages now, and what each has done. */
import type { WorkerReport } from '../store/meta.js';
import type { WorkerCard } from './protocol.js';

/** Workers may come and go without end, so only the latest of those who left are shown. */
const GONE_SHOWN = 20;

interface Tally {
  readonly card: WorkerCard;
  pages: number;
  /** The time served on earlier connections. */
  servedMs: number;
}

interface Member {
  readonly tally: Tally;
  readonly since: number;
  isDraining: boolean;
  /** It let a lock lapse and has said nothing since, though Redis still holds its connection. */
  isSilent: boolean;
}

const takesPages = (member?: Member): boolean => member !== undefined && !member.isDraining && !member.isSilent;

export class WorkerRegistry {
  /** By connection. A worker that reconnects is a new member with its old tally. */
  readonly #members = new Map<string, Member>();
  readonly #gone = new Map<string, Tally>();

  /** How many pages the workers can load at once. */
  get capacity(): number {
    let sum = 0;
    for (const member of this.#members.values()) if (takesPages(member)) sum += member.tally.card.concurrency;
    return sum;
  }

  get ids(): string[] {
    return [...this.#members.keys()];
  }

  nameOf(id: string): string | undefined {
    return this.#members.get(id)?.tally.card.name;
  }

  takesPages(id: string): boolean {
    return takesPages(this.#members.get(id));
  }

  join(id: string, card: WorkerCard): void {
    const tally = this.#gone.get(card.instance) ?? { card, pages: 0, servedMs: 0 };
    this.#gone.delete(card.instance);
    this.#members.set(id, { tally, since: Date.now(), isDraining: false, isSilent: false });
  }

  drain(id: string): void {
    const member = this.#members.get(id);
    if (member) member.isDraining = true;
  }

  setSilent(id: string, isSilent: boolean): void {
    const member = this.#members.get(id);
    if (member) member.isSilent = isSilent;
  }

  credit(id: string): void {
    const member = this.#members.get(id);
    if (member) member.tally.pages++;
  }

  remove(id: string): void {
    const member = this.#members.get(id);
    if (!member) return;
    this.#members.delete(id);
    member.tally.servedMs += Date.now() - member.since;
    this.#gone.set(member.tally.card.instance, member.tally);
  }

  reports(): WorkerReport[] {
    const reportOf = ({ card, pages }: Tally, ms: number, isConnected: boolean): WorkerReport => ({
      name: card.name,
      concurrency: card.concurrency,
      pages,
      pagesPerSecond: ms ? (pages * 1000) / ms : 0,
      isConnected,
    });
    const now = Date.now();
    return [
      ...[...this.#members.values()].map(({ tally, since, isSilent }) =>
        reportOf(tally, tally.servedMs + now - since, !isSilent),
      ),
      ...[...this.#gone.values()].slice(-GONE_SHOWN).map((tally) => reportOf(tally, tally.servedMs, false)),
    ];
  }
}
