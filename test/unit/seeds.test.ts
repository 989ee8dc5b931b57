import { expect, test } from 'vitest';
import { parseSeedList } from '../../dist/config/seeds.js';

test.each([
  ['after the URL', 'url,note\nhttps://a.test/,"one\r\nsee https://no.test/"\nhttps://b.test/,two'],
  ['before the URL', 'note;site\r\n"say ""hi""\n\n# not a comment";https://a.test/\r\ntwo;https://b.test/\r\n'],
  ['in the header', '"Name\n(in full)",Link\nOne,https://a.test/\nTwo,https://b.test/'],
  ["in the URL's own cell", 'url\n"https://a.test/\n"\nhttps://b.test/'],
])('a seed table with a line break %s is read', (_name, text) => {
  expect(parseSeedList(text, 'f')).toEqual(['https://a.test/', 'https://b.test/']);
});

test('an error after such a cell names the line as an editor counts it', () => {
  expect(() => parseSeedList('url,note\na.test,"one\ntwo"\nnone,b', 'f')).toThrow('f, line 4');
});

test('a quote in a comment opens no cell', () => {
  expect(parseSeedList('# old,"kept\na.test\n# too"\nb.test', 'f')).toEqual(['https://a.test/', 'https://b.test/']);
});
