import { expect, test } from 'vitest';
import { figuresIn } from '../../dist/dedup/figures.js';
import { cannedCrawl } from '../rig/canned.js';
import { anchors, anyPage, doc, numbered } from '../rig/site.js';

/** A chain of pages from `/day/0`, each with a link to the next, and `length` long if that is given. */
async function crawlChain(body: (day: number, now: number) => string, length = Number.POSITIVE_INFINITY) {
  const crawl = cannedCrawl();
  await crawl.run((url, _nth, now) => {
    if (url.pathname === '/') return doc('home', anchors('/day/0', '/a'));
    if (!url.pathname.startsWith('/day/'))
      return doc(url.pathname, url.pathname.length < 20 ? anchors(`${url.pathname}a`) : '');
    const day = Number(url.pathname.slice(5));
    return `<title>Day ${day}</title>${body(day, now)}${day + 1 < length ? `<p><a href="${day + 1}">Next</a>` : ''}`;
  });
  return { ...crawl, days: crawl.paths().filter((path) => path.startsWith('/day/')) };
}

const dateOf = (day: number) => new Date(2020, 0, 1 + 9 * day);

test.for<[string, (day: number) => string]>([
  ['one reading', (day) => `<p>Level ${100 + ((day * 37) % 211)} cm`],
  ['a small reading', (day) => `<p>Wind force ${100 + ((day * day) % 7)}`],
  ['a time', (day) => `<p>High tide at 0${day % 10}:${10 + ((day * 7) % 50)}`],
  ['a price, in Chinese', (day) => `<p>今日收盘价${(30 + day * 0.37).toFixed(2)}元`],
])('an archive whose pages differ in %s is crawled whole', async ([, body]) => {
  expect((await crawlChain(body, 60)).days).toHaveLength(60);
});

test.for<[string, (day: number, now: number) => string]>([
  ['its number', (day) => `<h1>Day ${day}</h1><p>No events. Call 555 0100. Back to ${day - 1}`],
  ['a date', (day) => `<p>No events on ${dateOf(day).toLocaleDateString('en', { dateStyle: 'full' })}`],
  [
    'a date in figures',
    (day) =>
      `<p>${dateOf(day).toISOString().slice(0, 10)} ${dateOf(day).toLocaleDateString('zh', { dateStyle: 'long' })}`,
  ],
  ['a figure that changes at each load', (_day, now) => `<p>No events. Page made in ${now + 500} ms`],
])('an endless calendar whose pages differ in %s is set aside', async ([, body]) => {
  const crawl = await crawlChain(body);
  expect(crawl.days.length).toBeLessThan(55);
  expect(crawl.paths('discarded').map((path) => crawl.at(path)?.reason)).toEqual(['low-yield']);
});

test('a pattern that brings no new words waits until all else is done', async () => {
  const { asked } = await crawlChain((day) => `<p>Level ${100 + 37 * day} cm`, 30);
  expect(asked.slice(-15)).toEqual(numbered('/day/', 30).slice(-15));
});

test('a list of pages with nothing new is crawled whole', async () => {
  const crawl = cannedCrawl();
  await crawl.run((url) =>
    url.pathname === '/'
      ? doc('home', anchors(numbered('/room/', 50)))
      : url.pathname.startsWith('/room')
        ? `Room ${url.pathname.slice(6)}`
        : anyPage({ url }),
  );
  expect(crawl.paths()).toHaveLength(51);
});

test('figures are the numbers that are neither dates nor a count', () => {
  const valuesIn = (text: string) => figuresIn(text).map(({ value }) => value);
  expect(valuesIn('Level 137 cm at 04:12, price 1,024.50')).toEqual(['137', '04:12', '1,024.50']);
  expect(valuesIn('March 5, 2021; 2021-03-05; 2021年3月5日; week 12; pages 4 5 6 7')).toEqual([]);
  expect(valuesIn(`Calendar 30 ${numbered('', 31).slice(1).join(' ')} 2 seats 120`)).toEqual(['120']);
});
