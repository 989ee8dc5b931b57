/** The workers of a run: who can take pages now, and what each has done. */
import type { WorkerReport } from '../store/meta.js';
import type { WorkerInfo } from './protocol.js';

/** Workers may come and go without end, so only the latest of those who left are shown. */
const MAX_DEPARTED_SHOWN = 20;

interface WorkerStats {
  readonly info: WorkerInfo;
  pages: number;
  /** The time served on earlier connections. */
  servedMs: number;
}

interface ConnectedWorker {
  readonly stats: WorkerStats;
  readonly since: number;
  isDraining: boolean;
  /** It let a lock lapse and has sent nothing since, though Redis still holds its connection. */
  isUnresponsive: boolean;
}

const takesPages = (worker?: ConnectedWorker): boolean =>
  worker !== undefined && !worker.isDraining && !worker.isUnresponsive;

export class WorkerRegistry {
  /** By connection. A worker that reconnects gets a new id, and keeps its stats. */
  readonly #connected = new Map<string, ConnectedWorker>();
  readonly #departed = new Map<string, WorkerStats>();

  /** How many pages the workers can load at once. */
  get capacity(): number {
    let sum = 0;
    for (const worker of this.#connected.values()) if (takesPages(worker)) sum += worker.stats.info.concurrency;
    return sum;
  }

  get ids(): string[] {
    return [...this.#connected.keys()];
  }

  nameOf(id: string): string | undefined {
    return this.#connected.get(id)?.stats.info.name;
  }

  takesPages(id: string): boolean {
    return takesPages(this.#connected.get(id));
  }

  join(id: string, info: WorkerInfo): void {
    const stats = this.#departed.get(info.instance) ?? { info, pages: 0, servedMs: 0 };
    this.#departed.delete(info.instance);
    this.#connected.set(id, { stats, since: Date.now(), isDraining: false, isUnresponsive: false });
  }

  drain(id: string): void {
    const worker = this.#connected.get(id);
    if (worker) worker.isDraining = true;
  }

  setUnresponsive(id: string, isUnresponsive: boolean): void {
    const worker = this.#connected.get(id);
    if (worker) worker.isUnresponsive = isUnresponsive;
  }

  countPage(id: string): void {
    const worker = this.#connected.get(id);
    if (worker) worker.stats.pages++;
  }

  remove(id: string): void {
    const worker = this.#connected.get(id);
    if (!worker) return;
    this.#connected.delete(id);
    worker.stats.servedMs += Date.now() - worker.since;
    this.#departed.set(worker.stats.info.instance, worker.stats);
  }

  reports(): WorkerReport[] {
    const reportOf = ({ info, pages }: WorkerStats, ms: number, isConnected: boolean): WorkerReport => ({
      name: info.name,
      concurrency: info.concurrency,
      pages,
      pagesPerSecond: ms ? (pages * 1000) / ms : 0,
      isConnected,
    });
    const now = Date.now();
    return [
      ...[...this.#connected.values()].map(({ stats, since, isUnresponsive }) =>
        reportOf(stats, stats.servedMs + now - since, !isUnresponsive),
      ),
      ...[...this.#departed.values()].slice(-MAX_DEPARTED_SHOWN).map((stats) => reportOf(stats, stats.servedMs, false)),
    ];
  }
}
