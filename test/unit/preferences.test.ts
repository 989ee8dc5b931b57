import { expect, test } from 'vitest';
import { Cookies } from '../../dist/net/cookies.js';
import { valuesFrom } from '../../dist/net/preferences.js';

const at = (path: string) => `http://site.test${path}`;

test.each([
  ['/set?to=fr', 'fr', true],
  ['/set?to=fr', 'fr_FR', true],
  ['/set?to=zh-CN', '%22zh_cn%22', true],
  ['/set?to=fr', 'size=2&lang=fr', true],
  ['/currency/EUR', 'eur', true],
  ['/#lang=fr', 'fr', true],
  ['/?dark=1', '1', true],
  ['/page/1', '1', false],
  ['/?page=1', 'GA1.1.77', false],
  ['/set?to=fr', 'a9-fr-77c', false],
  ['/enter?key=0123456789abcdef', '0123456789abcdef', false],
  ['/set?to=', '', false],
])('at %s, a cookie of "%s" comes from the address: %s', (path, value, isFrom) => {
  expect(valuesFrom(at(path))(value)).toBe(isFrom);
});

test("a link's choice goes with a redirect that repeats it, and to no other request", () => {
  const cookies = new Cookies();
  const visit = { id: 1, url: at('/set/fr'), linkedUrl: at('/set/fr'), fullLoad: false };
  cookies.accept(visit.url, ['lang=fr; Path=/', 'id=77; Path=/'], cookies.ofVisit(visit));
  const sentTo = (path: string, id = 1) =>
    cookies.headerFor(at(path), cookies.ofVisit({ ...visit, id, url: at(path) }));
  expect([sentTo('/fr/home'), sentTo('/home'), sentTo('/fr/home', 2)]).toEqual(['id=77; lang=fr', 'id=77', 'id=77']);
});

test("a seed's choice holds for the whole crawl", () => {
  const cookies = new Cookies();
  cookies.accept(at('/?lang=fr'), ['lang=fr'], cookies.ofVisit({ id: 1, url: at('/?lang=fr'), fullLoad: false }));
  expect(cookies.headerFor(at('/lesson'))).toBe('lang=fr');
});
