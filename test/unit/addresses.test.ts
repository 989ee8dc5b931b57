import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seedUrl } from '../../dist/config/seeds.js';
import { kindOf, kindsOfSeeds } from '../../dist/net/address-guard.js';
import { fileStem } from '../../dist/urls/file-names.js';

test('a private seed allows only its own kind of address', async () => {
  expect(await kindsOfSeeds(['http://192.168.1.9/'])).toEqual(['public', 'private']);
  const kinds = {
    '::ffff:10.0.0.1': 'private',
    '64:ff9b::7f00:1': 'loopback',
    '0.0.0.0': 'loopback',
    'fe80::1': 'link-local',
    '169.254.1.1': 'link-local',
    '100.64.0.1': 'private',
    'fd00::1': 'private',
  };
  for (const [address, kind] of Object.entries(kinds)) expect(kindOf(address), address).toBe(kind);
});

test('a file name is valid on Windows and macOS, whatever the URL', () => {
  const part = fc.oneof(
    fc.string({ unit: 'grapheme', maxLength: 120 }),
    fc.constantFrom('con', 'NUL.txt', '..', '%2e%2e%2f', 'a:b*c', '%00'),
  );
  fc.assert(
    fc.property(
      fc.array(part, { maxLength: 4 }),
      fc.constantFrom('aux', 'a.example:8080', '[::1]', 'con.example.'),
      (parts, host) => {
        const names = `${fileStem(new URL(`http://${host}/${parts.join('/')}`).href)}.html`.split('/');
        expect(names).toHaveLength(2);
        for (const name of names) {
          expect(name).not.toMatch(/[<>:"\\|?*\p{Cc}]|^\.|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/iu);
          expect(Buffer.byteLength(name)).toBeLessThanOrEqual(255);
        }
      },
    ),
    { seed: 255, numRuns: 500 },
  );
});

test('a seed may be a bare or an international host name', () => {
  expect(['example.com', 'bücher.example/a', '例子.测试', 'localhost:3000'].map(seedUrl)).toEqual([
    'https://example.com/',
    'https://xn--bcher-kva.example/a',
    'https://xn--fsqu00a.xn--0zwm56d/',
    'http://localhost:3000/',
  ]);
});
