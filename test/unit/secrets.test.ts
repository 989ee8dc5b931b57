import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { Scrubber } from '../../dist/fetch/snapshots/scrubber.js';
import {
  secretsIn,
  secretsInHeader,
  secretsOfAccount,
  secretsOfIdentity,
} from '../../dist/fetch/snapshots/secret-values.js';

const TOKEN = 'q7Lw2/Zr9+Kd4Vx8Tn1m==';
const HEX = '9c41e07ab35d8f26c1b7';
const UUID = '3f2b8c1e-7a4d-4e9b-b6c2-5d1e8f0a9c37';
const valuesOf = (secrets: { value: string }[]) => secrets.map(({ value }) => value);

test.each([
  ['lang', 'en'],
  ['consent', 'true'],
  ['tz', 'America/Port-au-Prince'],
  ['view', 'dashboardOverviewPanel'],
  ['last', '/docs/v2/chapter3/step4b'],
  ['from', `https://example.com/${HEX}`],
  ['seen', '2031-04-05T10:20:30.400Z'],
  ['session', '1700000000000'],
  ['auth', 'authenticated'],
  ['token', 'undefined'],
  ['token_type', 'client_credentials'],
  ['author', 'river-warden'],
  ['labels', '{"password":"Mot de passe","key":"getting-started"}'],
  ['cache', `[{"id":"${UUID}","title":"Otters of 2031"}]`],
])('%s=%s is no secret', (name, value) => {
  expect(secretsIn(name, value)).toEqual([]);
});

test.each([
  ['a', HEX, HEX],
  ['a', UUID, UUID],
  ['a', encodeURIComponent(TOKEN), TOKEN],
  ['a', `"${HEX}"`, HEX],
  ['a', `user=wren&t=${HEX}`, HEX],
  ['PHPSESSID', 'not-very-random', 'not-very-random'],
  ['token', `{"value":"${UUID}","expires":1}`, UUID],
  ['state', JSON.stringify({ user: JSON.stringify({ refreshToken: 'short_one' }) }), 'short_one'],
  ['state', encodeURIComponent(`{"t":"Bearer ${HEX}"}`), HEX],
])('%s=%s holds a secret', (name, value, secret) => {
  expect(valuesOf(secretsIn(name, value))).toContain(secret);
});

test.each(['hex', 'base64', 'base64url'] as const)('a token of 192 bits in %s is a secret under any name', (form) => {
  const tokens = Array.from({ length: 2000 }, (_, seed) =>
    createHash('sha256').update(String(seed)).digest().subarray(0, 24).toString(form),
  );
  expect(tokens.filter((token) => !valuesOf(secretsIn('a', token)).includes(token))).toEqual([]);
});

test('of a JSON Web Token only the signature is replaced, so that an app can still read its claims', () => {
  const claims = ['{"alg":"HS256"}', '{"sub":"wren"}'].map((part) => Buffer.from(part).toString('base64url')).join('.');
  const scrubbed = new Scrubber(secretsIn('a', `${claims}.${HEX}`)).text(`${claims}.${HEX}`);
  expect(scrubbed.split('.REDACTED')[0]).toBe(claims);
});

test('headers and proxies give their secrets, and a common password counts only beside its user', () => {
  expect(valuesOf(secretsInHeader('Set-Cookie', `a=${HEX}; Path=/a1b2c3d4e5F6\nlang=en`))).toEqual([HEX]);
  expect(valuesOf(secretsInHeader('Authorization', 'SSWS my-own-key'))).toEqual(['my-own-key']);
  expect(valuesOf(secretsOfAccount('admin:password'))).toEqual(['admin:password']);
  const headers = { authorization: `Basic ${btoa('wren:two words')}`, cookie: `b=1; a=${HEX}`, accept: 'text/html' };
  const secrets = secretsOfIdentity({
    userAgent: '',
    locale: '',
    addressKinds: [],
    headersByOrigin: { 'http://a': headers },
    proxy: { http: ['http://me:p%40ssword@proxy'], https: [], bypass: [] },
  });
  expect(valuesOf(secrets)).toEqual(expect.arrayContaining(['two words', btoa('wren:two words'), HEX, 'p@ssword']));
  expect(valuesOf(secrets)).not.toContain('text/html');
});

const ENCODINGS: [string, (text: string) => string, (text: string) => string][] = [
  ['as it is', String, String],
  ['in a URL', encodeURIComponent, decodeURIComponent],
  ['in a form', (a) => String(new URLSearchParams({ a })), (text) => new URLSearchParams(text).get('a') ?? ''],
  ['in JSON', (text) => JSON.stringify(text).replaceAll('/', '\\/'), JSON.parse],
  ['in base64', (text) => Buffer.from(text).toString('base64'), (text) => Buffer.from(text, 'base64').toString()],
];

test.each(ENCODINGS)('a secret %s becomes the same stand-in, and what is around it stays', (_name, encode, decode) => {
  for (const secret of [{ value: TOKEN }, { value: 'tw"o wörds&1', isPassword: true }]) {
    const scrubber = new Scrubber([secret]);
    const standIn = scrubber.text(secret.value);
    expect([standIn.startsWith('REDAC'), standIn.length]).toEqual([true, Buffer.byteLength(secret.value)]);
    for (const before of ['<', '<<', '<<<']) {
      const scrubbed = decode(scrubber.text(encode(`${before}${secret.value}>`)));
      // In base64, the bytes at each end share a character with their neighbours.
      expect(scrubbed).toContain(standIn.slice(1, -1));
      expect([scrubbed.startsWith(before), scrubbed.at(-1)]).toEqual([true, '>']);
    }
  }
});

test('two tokens get two stand-ins, and two passwords of one length the same', () => {
  const standIns = (isPassword: boolean) =>
    new Set([HEX, HEX.toUpperCase()].map((value) => new Scrubber([{ value, isPassword }]).text(value))).size;
  expect([standIns(false), standIns(true)]).toEqual([2, 1]);
});

test('a long part of a cookie is found alone, among bytes that are no text', () => {
  const around = (text: string) => Buffer.concat([Buffer.of(0xff, 0), Buffer.from(text), Buffer.of(0xfe)]);
  const scrubber = new Scrubber(secretsIn('a', `wren|${HEX}`));
  expect(scrubber.bytes(around(HEX))).toEqual(around(scrubber.text(`wren|${HEX}`).slice(5)));
  expect(scrubber.text(`wren ${HEX}`)).toMatch(/^wren (?!9c41)/);
});

test('a page that is made to slow the search is refused, and one that only begins as a token does is not', () => {
  const blank = 'A'.repeat(3_000_000);
  expect(new Scrubber([{ value: 'A'.repeat(20) + HEX.repeat(5) }]).text(blank)).toBe(blank);
  const secrets = Array.from({ length: 50 }, (_, index) => ({ value: `${'a'.repeat(8000 + index)}baaaa` }));
  expect(() => new Scrubber(secrets).text('a'.repeat(100_000))).toThrow('too much');
});
