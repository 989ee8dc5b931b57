/** One pace for each host, across all the crawls of a workspace. The longest delay among them holds for all. */
import { HostPace } from '../frontier/pace.js';
import type { PaceReport, TurnAnswer } from './messages.js';

export interface Pacer {
  send(answer: TurnAnswer): void;
}

interface Turn {
  readonly crawl: Pacer;
  readonly visit: number;
}

interface HostTurns {
  readonly pace: HostPace;
  readonly delays: Map<Pacer, number>;
  waiting: Turn[];
  /** The turns whose request has not left yet. */
  granted: Turn[];
  timer?: NodeJS.Timeout;
}

export class SharedPace {
  readonly #hosts = new Map<string, HostTurns>();

  handle(crawl: Pacer, report: PaceReport): void {
    const host: HostTurns = this.#hosts.get(report.host) ?? {
      pace: new HostPace(0),
      delays: new Map(),
      waiting: [],
      granted: [],
    };
    this.#hosts.set(report.host, host);
    if (report.type === 'ask') {
      host.delays.set(crawl, report.delayMs);
      host.waiting.push({ crawl, visit: report.visit });
    } else if (report.type === 'back-off') host.pace.slowDown({ notBefore: report.until });
    else this.#endTurns(host, (turn) => turn.crawl === crawl && turn.visit === report.visit);
    this.#grant(host);
    if (report.type === 'ask' && host.waiting.length) crawl.send({ type: 'wait', visit: report.visit });
  }

  /** Frees the turns of a crawl whose process has ended. Its delay still runs once, after its last request. */
  leave(crawl: Pacer): void {
    for (const [name, host] of this.#hosts) {
      this.#endTurns(host, (turn) => turn.crawl === crawl);
      host.pace.slowDown({ notBefore: host.pace.nextStart });
      host.delays.delete(crawl);
      host.waiting = host.waiting.filter((turn) => turn.crawl !== crawl);
      this.#grant(host);
      if (!host.delays.size && host.pace.notBefore <= Date.now()) this.#hosts.delete(name);
    }
  }

  #endTurns(host: HostTurns, isEnded: (turn: Turn) => boolean): void {
    for (const turn of host.granted.filter(isEnded)) host.pace.noteSent(turn, Date.now());
    host.granted = host.granted.filter((turn) => !isEnded(turn));
  }

  #grant(host: HostTurns): void {
    const { pace, waiting, granted } = host;
    clearTimeout(host.timer);
    pace.delayMs = Math.max(0, ...host.delays.values());
    for (let turn = waiting[0]; turn && pace.nextStart !== undefined; turn = waiting[0]) {
      const waitMs = pace.nextStart - Date.now();
      if (waitMs > 0) {
        host.timer = setTimeout(() => this.#grant(host), waitMs);
        return;
      }
      waiting.shift();
      granted.push(turn);
      pace.noteLeased(turn);
      turn.crawl.send({ type: 'go', visit: turn.visit });
    }
  }
}
