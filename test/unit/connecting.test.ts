import { Socket } from 'node:net';
import { expect, test } from 'vitest';
import { windowsBrowsers } from '../../dist/fetch/browser/find.js';
import { resolverOn } from '../../dist/net/address-guard.js';
import { bytesOfCookie, textOfCookie } from '../../dist/net/cookies.js';
import { connectToAny } from '../../dist/net/happy-eyeballs.js';
import { RobotsRules } from '../../dist/robots/rules.js';

/** Each address connects after its time, or fails at once with its code. */
async function race(outcomes: Record<string, number | string>) {
  const sockets = new Map<string, Socket>();
  const addresses = Object.keys(outcomes).map((address) => ({ address, family: address.includes(':') ? 6 : 4 }));
  const winner = await connectToAny(addresses, (address) => {
    const [socket, outcome] = [new Socket(), outcomes[address]];
    if (typeof outcome === 'number') setTimeout(() => socket.emit('connect'), outcome).unref();
    else socket.destroy(Object.assign(new Error(outcome), { code: outcome }));
    sockets.set(address, socket);
    return socket;
  });
  return [...sockets].map(([address, socket]) => `${address} ${socket === winner ? 'won' : socket.destroyed}`);
}

test('a slow attempt to connect goes on while the next fails, and a silent one is overtaken', async () => {
  expect(await race({ '10.0.0.1': 400, '::2': 'ENETUNREACH' })).toEqual(['10.0.0.1 won', '::2 true']);
  expect(await race({ '::2': 60_000, '::3': 60_000, '10.0.0.1': 0 })).toEqual(['::2 true', '10.0.0.1 won']);
  await expect(race({ '::2': 'ENETUNREACH', '10.0.0.1': 'ECONNREFUSED' })).rejects.toThrow('ECONNREFUSED');
});

test('198.18.0.0/15 is public only where every name is answered from it, and never as a literal', async () => {
  const kindOf = async (name: string, answer: (name: string) => string) =>
    (await resolverOn(async (asked) => [{ address: answer(asked), family: 4 }])(name))[0].kind;
  expect(await kindOf('otters.test', () => '198.19.0.7')).toBe('public');
  expect(await kindOf('198.19.0.7', () => '198.19.0.7')).toBe('private');
  expect(await kindOf('lab.test', (name) => (name === 'lab.test' ? '198.18.0.7' : '8.8.8.8'))).toBe('private');
});

test('a cookie goes back in the bytes in which it came', () => {
  const utf8 = Buffer.from('city=北京é').toString('latin1');
  expect(textOfCookie(utf8)).toBe('city=北京é');
  for (const header of [utf8, 'city=\xb1\xb1\xbe\xa9']) expect(bytesOfCookie(textOfCookie(header))).toBe(header);
});

test('robots.txt names a star and a dollar sign by their escapes', () => {
  const rules = new RobotsRules('User-agent: *\nDisallow: /a-%2A.html\nDisallow: /b-%24\nDisallow: /c$d');
  const isForbidden = (path: string) => rules.forbiddenBy(`http://site.test${path}`) !== undefined;
  expect(['/a-*.html', '/a-%2a.html', '/b-$', '/c$d'].filter(isForbidden)).toHaveLength(4);
  expect(['/a-x.html', '/b-', '/c'].filter(isForbidden)).toEqual([]);
});

test("on Windows, a user's own Chrome and the machine's Edge are looked for", () => {
  expect(windowsBrowsers({ LOCALAPPDATA: 'C:\\Local', 'PROGRAMFILES(X86)': 'C:\\x86' })).toEqual(
    expect.arrayContaining([
      'C:\\Local\\Google\\Chrome\\Application\\chrome.exe',
      'C:\\x86\\Microsoft\\Edge\\Application\\msedge.exe',
    ]),
  );
});
