/** One pace for each host, across all the crawls of a workspace. The longest delay among them holds for all. */
import type { PaceReport, TurnAnswer } from './messages.js';

export interface Pacer {
  send(answer: TurnAnswer): void;
}

interface Turn {
  readonly crawl: Pacer;
  readonly visit: number;
}

interface HostTurns {
  readonly delays: Map<Pacer, number>;
  line: Turn[];
  /** The turn whose request has not left yet. Until it has, the delay has no start to run from. */
  unsent?: Turn;
  lastSentAt: number;
  notBefore: number;
  alarm?: NodeJS.Timeout;
}

const delayOf = ({ delays }: HostTurns): number => Math.max(0, ...delays.values());

export class SharedPace {
  readonly #gates = new Map<string, HostTurns>();

  hear(crawl: Pacer, report: PaceReport): void {
    const gate: HostTurns = this.#gates.get(report.host) ?? {
      delays: new Map(),
      line: [],
      lastSentAt: 0,
      notBefore: 0,
    };
    this.#gates.set(report.host, gate);
    if (report.type === 'ask') {
      gate.delays.set(crawl, report.delayMs);
      gate.line.push({ crawl, visit: report.visit });
    } else if (report.type === 'shut') gate.notBefore = Math.max(gate.notBefore, report.until);
    else {
      gate.lastSentAt = Date.now();
      if (gate.unsent?.crawl === crawl && gate.unsent.visit === report.visit) gate.unsent = undefined;
    }
    this.#admit(gate);
    if (report.type === 'ask' && gate.line.length) crawl.send({ type: 'wait', visit: report.visit });
  }

  /** Frees the turns of a crawl whose process has ended. Its delay still runs once, after its last request. */
  leave(crawl: Pacer): void {
    for (const [host, gate] of this.#gates) {
      if (gate.unsent?.crawl === crawl) Object.assign(gate, { unsent: undefined, lastSentAt: Date.now() });
      gate.notBefore = Math.max(gate.notBefore, gate.lastSentAt + delayOf(gate));
      gate.delays.delete(crawl);
      gate.line = gate.line.filter((turn) => turn.crawl !== crawl);
      this.#admit(gate);
      if (!gate.delays.size && gate.notBefore <= Date.now()) this.#gates.delete(host);
    }
  }

  #admit(gate: HostTurns): void {
    clearTimeout(gate.alarm);
    for (let turn = gate.line[0]; turn && !gate.unsent; turn = gate.line[0]) {
      const waitMs = Math.max(gate.lastSentAt + delayOf(gate), gate.notBefore) - Date.now();
      if (waitMs > 0) {
        gate.alarm = setTimeout(() => this.#admit(gate), waitMs);
        return;
      }
      gate.line.shift();
      if (delayOf(gate) > 0) gate.unsent = turn;
      turn.crawl.send({ type: 'go', visit: turn.visit });
    }
  }
}
