import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { Frontier, type FrontierSettings } from '../../dist/frontier/frontier.js';
import { Heap } from '../../dist/frontier/heap.js';
import { Database } from '../../dist/store/database.js';
import { storeOn } from '../../dist/store/store.js';
import type { UrlRow } from '../../dist/store/urls.js';
import { scratch } from '../rig/scratch.js';

const SEEDED = { seed: 11, numRuns: 60 };
const host = fc.constantFrom('a.test', 'b.test', 'c.test');
const priority = fc.integer({ min: 0, max: 9 });

/** Gives the function that makes a frontier over an emptied store, with a clock of its own. */
function frontiers() {
  const store = storeOn(Database.create(scratch()));
  onTestFinished(() => store.db.close());
  return (settings: Partial<FrontierSettings> = {}) => {
    store.db.sql('DELETE FROM urls').run();
    const clock = { now: 1_000_000 };
    const open = () => new Frontier(store, { delay: 0, hostConcurrency: 99, ...settings }, () => clock.now);
    const frontier = open();
    let count = 0;
    const add = (host: string, priority: number) => {
      const url = `http://${host}/${count++}`;
      return frontier.states.enqueue({ url, depth: 1, via: 'link', priority, score: priority });
    };
    const finish = (row: UrlRow) => {
      frontier.states.complete(row, {});
      frontier.release(row);
    };
    return { store, clock, frontier, open, add, finish };
  };
}

test('a heap gives its items in order, whatever was moved or removed', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(20), fc.option(fc.nat(50))), { size: 'medium' }), (steps) => {
      const ranks = new Map<number, number>();
      const order = (a: number, b: number) => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0) || a - b;
      const heap = new Heap(order);
      for (const [item, rank] of steps) {
        if (rank === null) {
          heap.remove(item);
          ranks.delete(item);
        } else {
          ranks.set(item, rank);
          heap.put(item);
        }
        expect([heap.size, heap.peek()]).toEqual([ranks.size, [...ranks.keys()].sort(order)[0]]);
      }
    }),
    SEEDED,
  );
});

test.for([
  ['a stored priority', undefined, 1],
  ['a comparator', (a: { score: number }, b: { score: number }) => b.score - a.score, -1],
] as const)('by %s, each lease takes the best of all that waits', ([, order, sign]) => {
  const make = frontiers();
  const step = fc.record({ kind: fc.constantFrom('add', 'add', 'rescore', 'lease'), host, priority, pick: fc.nat() });
  fc.assert(
    fc.property(fc.array(step, { size: 'medium' }), (steps) => {
      const { store, frontier, add, finish } = make({ order });
      const waiting: UrlRow[] = [];
      for (const { kind, host, priority, pick } of steps) {
        const at = pick % waiting.length;
        if (kind === 'add') waiting.push(add(host, priority));
        else if (kind === 'rescore' && waiting[at]) {
          frontier.states.rescore(waiting[at], { priority, score: priority, scoreParts: null });
          waiting[at] = store.urls.get(waiting[at].id);
        } else {
          const best = waiting.sort((a, b) => sign * (a.priority - b.priority) || a.id - b.id).shift();
          const next = frontier.peek();
          expect(next?.id).toBe(best?.id);
          if (next) finish(frontier.lease(next));
        }
      }
    }),
    SEEDED,
  );
});

test("each URL is leased once, within the budget and its host's delay and concurrency", () => {
  const make = frontiers();
  const urls = fc.array(fc.tuple(host, priority), { size: 'medium', maxLength: 30 });
  fc.assert(
    fc.property(urls, fc.integer({ min: 1, max: 30 }), fc.integer({ min: 0, max: 40 }), (given, maxPages, delay) => {
      const { clock, frontier, add, finish } = make({ delay, hostConcurrency: 2, maxPages });
      for (const [host, priority] of given) add(host, priority);
      const leases: { row: UrlRow; at: number }[] = [];
      const leased: UrlRow[] = [];
      for (let tick = 0; !frontier.isFinished && tick < 1000; tick++, clock.now += 10) {
        for (let next = frontier.peek(); next; next = frontier.peek()) {
          const row = frontier.lease(next);
          frontier.sent(row);
          const last = leases.findLast((lease) => lease.row.host === row.host);
          expect(clock.now - (last?.at ?? 0)).toBeGreaterThanOrEqual(delay);
          expect(leased.filter((each) => each.host === row.host).length).toBeLessThan(2);
          leases.push({ row, at: clock.now });
          leased.push(row);
        }
        if (tick % 3 === 0 && leased[0]) finish(leased.shift() as UrlRow);
      }
      const expected = Math.min(given.length, maxPages);
      expect([leases.length, new Set(leases.map(({ row }) => row.id)).size]).toEqual([expected, expected]);
    }),
    SEEDED,
  );
});

test('a host that must wait holds up no other', () => {
  const { frontier, add } = frontiers()();
  add('a.test', 0);
  const other = add('b.test', 9);
  frontier.slowDown('a.test', { notBefore: 2_000_000 });
  expect([frontier.peek()?.id, frontier.nextOpening]).toEqual([other.id, 2_000_000]);
});

test('a new frontier takes back a lease, and charges it to the budget only once', () => {
  const { frontier, open, add } = frontiers()({ maxPages: 1 });
  const leased = frontier.lease(add('a.test', 5));
  add('a.test', 0);
  const next = open();
  expect(next.lease(next.peek() as UrlRow).id).toBe(leased.id);
  expect([next.visited, next.peek()]).toEqual([1, undefined]);
});

test("a request for a sitemap counts towards its host's limit, and goes before the next page", async () => {
  const { frontier, add, finish } = frontiers()({ hostConcurrency: 1 });
  add('a.test', 1);
  const second = add('a.test', 2);
  const first = frontier.lease(frontier.peek() as UrlRow);
  let answer: (() => void) | undefined;
  const reading = frontier.inSlot('a.test', () => new Promise<void>((resolve) => (answer = resolve)));
  await setImmediate();
  expect(answer).toBeUndefined();
  finish(first);
  expect(frontier.peek()).toBeUndefined();
  await setImmediate();
  answer?.();
  await reading;
  expect(frontier.peek()?.id).toBe(second.id);
});
