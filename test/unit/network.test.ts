import { describe, expect, test } from 'vitest';
import { isCookieFile, parseCookieFile } from '../../dist/config/cookie-file.js';
import { parseOptions } from '../../dist/config/options.js';
import { followsMove } from '../../dist/fetch/http/error-page-moves.js';
import { ProxyError, ProxyRotation } from '../../dist/net/proxy/rotation.js';
import { proxiesFor, proxySettingsOf, targetOf } from '../../dist/net/proxy/settings.js';

const target = (url: string) => targetOf(new URL(url));

describe('--proxy', () => {
  test('takes one address or several, as people write them', () => {
    expect(parseOptions({ proxy: 'a.test:3128' }).proxy).toEqual(['http://a.test:3128/']);
    expect(parseOptions({ proxy: ['socks5h://a.test', ' https://b.test '] }).proxy).toEqual([
      'socks5://a.test',
      'https://b.test/',
    ]);
    for (const proxy of ['ftp://a.test', '', ['env', 'a.test']])
      expect(() => parseOptions({ proxy })).toThrow('proxy: expected');
  });

  test('env says which variable is missing or wrong', () => {
    expect(() => proxySettingsOf(['env'], {})).toThrow('none of HTTPS_PROXY, HTTP_PROXY, ALL_PROXY is set');
    expect(() => proxySettingsOf(['env'], { HTTP_PROXY: 'ftp://a.test' })).toThrow('HTTP_PROXY is not');
  });

  test.each([
    ['*', 'http://a.test', true],
    ['a.test', 'http://www.a.test', true],
    ['b.test, .A.test', 'http://a.test', true],
    ['*.a.test', 'https://www.a.test', true],
    ['a.test', 'http://data.test', false],
    ['a.test:8080', 'http://a.test:8080', true],
    ['a.test:8080', 'http://a.test', false],
    ['10.0.0.0/8', 'http://10.1.2.3', true],
    ['10.0.0.0/8', 'http://[::1]', false],
    ['::1', 'http://[::1]:81', true],
    ['2.3', 'http://10.1.2.3', false],
  ])('with NO_PROXY=%s, %s is reached directly: %s', (NO_PROXY, url, isDirect) => {
    const settings = proxySettingsOf(['env'], { ALL_PROXY: 'p.test', NO_PROXY });
    expect(proxiesFor(settings, target(url))).toEqual(isDirect ? [] : ['http://p.test/']);
  });
});

describe('several proxies', () => {
  function rotation() {
    const state = { now: 0, down: '', tried: '' };
    const proxies = new ProxyRotation(proxySettingsOf(['http://a', 'http://b', 'http://c']), () => state.now);
    const attempt = async (proxy?: URL) => {
      state.tried += proxy?.host;
      if (proxy && state.down.includes(proxy.host)) throw new ProxyError(proxy, 'is down');
    };
    const send = async (times: number) => {
      state.tried = '';
      for (let sent = 0; sent < times; sent++) await proxies.use(target('http://site.test'), attempt);
      return state.tried;
    };
    return { state, send, proxies };
  }

  test('take turns, and one that fails rests for a minute', async () => {
    const { state, send } = rotation();
    expect(await send(3)).toBe('abc');
    state.down = 'a';
    expect(await send(4)).toBe('abbcb');
    Object.assign(state, { down: '', now: 61_000 });
    expect(await send(3)).toBe('bca');
  });

  test('do not rest for a site that none of them can reach', async () => {
    const { state, send } = rotation();
    state.down = 'abc';
    await expect(send(1)).rejects.toThrow('the proxy a is down');
    state.down = '';
    expect(await send(3)).toBe('bca');
  });

  test('rest when they stay silent until the request is given up', async () => {
    const { state, send, proxies } = rotation();
    const silent = async () => {
      state.now += 30_000;
      throw new Error('timed out');
    };
    await expect(proxies.use(target('http://site.test'), silent)).rejects.toThrow('timed out');
    expect(await send(4)).not.toContain('a');
  });
});

describe('a Netscape cookie file', () => {
  const lines = [
    '# Netscape HTTP Cookie File',
    '',
    '#HttpOnly_.a.test\tTRUE\t/\tTRUE\t2000000000\tsid\tone two',
    'a.test:8080\tFALSE\t/shop\tFALSE\t0\tempty\t',
    'b.test  true  /  false  0  pasted  x=y',
  ];

  test.each(['\n', '\r\n', '\r'])('is read whatever ends its lines (%j)', (end) => {
    expect(parseCookieFile(lines.join(end), 'f')).toMatchObject([
      { domain: '.a.test', name: 'sid', value: 'one two', httpOnly: true, secure: true, expires: 2_000_000_000 },
      { domain: 'a.test', path: '/shop', name: 'empty', value: '', httpOnly: false, secure: false, expires: -1 },
      { domain: '.b.test', name: 'pasted', value: 'x=y' },
    ]);
  });

  test('is known without its first line, and a storage state is not taken for one', () => {
    expect([isCookieFile(lines[3]), isCookieFile('{ "cookies": [] }')]).toEqual([true, false]);
  });

  test('has a bad line named by its number alone', () => {
    expect(() => parseCookieFile(`${lines[0]}\nsid=secret`, 'f')).toThrow(/^line 2 of the cookie file f (?!.*secret)/);
  });
});

test.each([
  [200, '/old', '/', true],
  [404, '/old', '/', false],
  [404, '/old', '/404.html?from=/old', false],
  [404, '/app/a/b', '/app/?/a/b', true],
  [404, '/a', '/index.html#!/a', true],
  [503, '/a', '/maintenance', false],
  [503, '/a', '/a?token=1', true],
  [403, '/a', '/check?return=%2Fa', true],
])('after HTTP %i at %s, a move to %s is followed: %s', (status, from, to, isFollowed) => {
  expect(followsMove(status, `http://a.test${from}`, `http://a.test${to}`)).toBe(isFollowed);
});
