import { expect, test } from 'vitest';
import { RecentRate } from '../../dist/crawl/recent-rate.js';
import { type HostAnswer, Throttle } from '../../dist/frontier/throttle.js';

/** Gives a throttle `count` answers, each asked for at its present pace. */
function drive(throttle: Throttle, count: number, answer: (inFlight: number) => Partial<HostAnswer>, from = 1) {
  return Array.from({ length: count }, (_, at) => {
    const given = { sentAt: from + at, inFlight: throttle.slots, latencyMs: 50, ...answer(throttle.slots) };
    throttle.note(given, 0, from + at);
    return given;
  });
}

test('a host that takes two requests at once is seldom sent a third', () => {
  const answers = drive(new Throttle(4), 400, (inFlight) => (inFlight > 2 ? { refusal: 503 } : {}));
  expect(answers.filter(({ refusal }) => refusal).length).toBeLessThan(10);
});

test('refusals add a delay, and good answers bring back the pace that the user set', () => {
  const throttle = new Throttle(4);
  drive(throttle, 3, () => ({ refusal: 429 }));
  expect(throttle).toMatchObject({ slots: 1, delayMs: 400 });
  drive(throttle, 100, () => ({}), 10);
  expect(throttle).toMatchObject({ slots: 4, delayMs: 0 });
});

test('the refusals of requests that were in flight together count once', () => {
  const throttle = new Throttle(4);
  for (const now of [10, 11, 12]) throttle.note({ sentAt: 5, inFlight: 4, refusal: 429 }, 250, now);
  expect(throttle).toMatchObject({ slots: 3, delayMs: 500 });
});

test('a host that slows down under load gets fewer requests, and one that is slow anyway does not', () => {
  const [loaded, slow] = [new Throttle(4), new Throttle(4)];
  for (const throttle of [loaded, slow]) drive(throttle, 5, () => ({}));
  drive(loaded, 8, (inFlight) => ({ latencyMs: inFlight > 2 ? 5000 : 50 }), 10);
  drive(slow, 8, () => ({ latencyMs: 5000 }), 10);
  expect([loaded.slots, slow.slots]).toEqual([2, 4]);
});

test('"auto" starts with a delay, drops it, and heeds a smaller rise in latency', () => {
  const [auto, usual] = [new Throttle(4, true), new Throttle(4)];
  expect(auto.delayMs).toBe(250);
  for (const throttle of [auto, usual]) drive(throttle, 20, () => ({}));
  expect(auto.delayMs).toBe(0);
  for (const throttle of [auto, usual]) drive(throttle, 2, () => ({ latencyMs: 800 }), 30);
  expect([auto.slots, usual.slots]).toEqual([2, 4]);
});

test('a rate is that of the latest visits, and none is given for the first few', () => {
  const rate = new RecentRate();
  rate.note(0);
  expect(rate.perSecond(100)).toBeUndefined();
  for (let at = 1; at <= 300; at++) rate.note(60_000 + 250 * at);
  expect(rate.perSecond(135_000)).toBeCloseTo(4);
});
