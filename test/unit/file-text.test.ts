import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { DOCUMENT_LIMITS } from '../../dist/extract/documents/job.js';
import { fileText } from '../../dist/extract/file-text.js';
import { correctedHeaders } from '../../dist/extract/file-type.js';
import { decodeBody } from '../../dist/extract/parse.js';
import { excelFile, openDocumentFile, powerPointFile, wordFile, zipFile } from '../outputs/office-files.js';
import { pdfFile } from '../outputs/pdf-file.js';

const read = (
  body: Uint8Array | string,
  { path = '/docs/file', type = 'application/octet-stream', limits = {} } = {},
) =>
  fileText(
    { url: `http://site.test${path}`, headers: { 'content-type': type }, body: Buffer.from(body) },
    { ...DOCUMENT_LIMITS, ...limits },
  );
const pathsIn = ({ links = [] }: { links?: readonly { url: string }[] }) =>
  links.map(({ url }) => url.replace('http://site.test', ''));

test.each([
  ['Word', wordFile(['Weir survey', '水位 rose']), 'Weir survey\n水位 rose\nSee also'],
  [
    'Excel',
    excelFile([
      ['Species', 'Seen'],
      ['Otter', 12],
    ]),
    'Species\tSeen\nOtter\t12',
  ],
  ['PowerPoint', powerPointFile('Fish passes'), 'Fish passes'],
  ['OpenDocument', openDocumentFile('Minutes', 'Mend the sluice'), 'Minutes\nMend the sluice'],
  ['RTF', String.raw`{\rtf1\ansi Eel count\par}`, 'Eel count'],
])('reads the text of a file of %s, whatever type it was sent as', async (_name, body, text) => {
  expect(await read(body)).toMatchObject({ text, cutShort: undefined });
});

test('a ZIP file that is no document has no text, and a damaged document says so', async () => {
  expect(await read(zipFile({ 'a.txt': 'packed' }))).toMatchObject({ text: '', cutShort: undefined });
  const damaged = zipFile({ mimetype: 'application/vnd.oasis.opendocument.text' });
  expect((await read(damaged)).cutShort).toContain('the document could not be read');
});

test('a document past a limit gives the text up to it, and names the limit', async () => {
  const pdf = pdfFile(['page0', 'page1', 'page2']);
  expect(await read(pdf, { limits: { pages: 2 } })).toMatchObject({
    text: 'page0\npage1',
    cutShort: expect.stringContaining('only 2 of'),
  });
  expect((await read(pdf, { limits: { ms: 1 } })).cutShort).toContain('took more than');
  expect(await read(wordFile(['0123456789']), { limits: { characters: 4 } })).toMatchObject({
    text: '0123',
    cutShort: 'only 4 characters of the document were read',
  });
  expect((await read(wordFile([]), { limits: { bytes: 10 } })).cutShort).toContain('is not read');
});

test('finds the links of PDF and Word files', async () => {
  const links = ['http://site.test/annex.pdf#page=2', 'maps', 'mailto:a@site.test'];
  expect(pathsIn(await read(pdfFile(['Annex'], '', links)))).toEqual(['/annex.pdf', '/docs/maps']);
  expect(pathsIn(await read(wordFile([], '../forms')))).toEqual(['/forms']);
});

test('finds the links and headings of Markdown, but none in its code or in plain text', async () => {
  const text = `---\ntitle: x\n---\n# Guide\n[a](a.md) [b][1] <a href=c>c</a> http://site.test/d, setup.py ![e](e.png)
\`[no](no)\`\n\n    [nor](nor)\n\n[1]: /b`;
  const markdown = await read(text, { path: '/docs/README.md', type: 'text/plain' });
  expect(markdown).toMatchObject({ text, headings: ['Guide'] });
  expect(pathsIn(markdown)).toEqual(['/docs/a.md', '/b', '/docs/c', '/d']);
  expect(pathsIn(await read(text, { path: '/notes.txt', type: 'text/plain' }))).toEqual([]);
});

test.each([
  ['gbk', '水獭在河岸的树根下筑巢，夜里出来捕鱼。'],
  ['big5', '水獺在河岸的樹根下築巢，夜裡出來捕魚。'],
  ['shift_jis', 'カワウソは夜になると川で魚を捕まえます。'],
  ['windows-1251', 'Выдра ловит рыбу по ночам и спит в норе у реки.'],
  ['windows-1252', 'La loutre pêche près de l’écluse, même en été.'],
  ['utf-8', `${'otter '.repeat(50_000)}déjà 水獭`],
  ['utf-8', 'plain'],
])('an undeclared page in %s reads as it was written', (encoding, text) => {
  const html = `<!doctype html><title>Otters</title><p>${text}`;
  expect(decodeBody(iconv.encode(html, encoding), 'text/html')).toMatchObject({
    text: html,
    isGuessed: encoding !== 'utf-8',
  });
});

test('a declared encoding is never second-guessed', () => {
  expect(decodeBody(Buffer.from('é'), 'text/html; charset=latin1').text).toBe('Ã©');
});

test('the first bytes overrule a type of HTML or none, and no other', () => {
  const typeOf = (body: string | Buffer, type?: string) =>
    correctedHeaders(type ? { 'content-type': type } : {}, Buffer.from(body))?.['content-type'];
  expect([typeOf('\n%PDF-1.4', 'text/html'), typeOf('%PDF-1.4'), typeOf('GIF89a\0\0')]).toEqual([
    'application/pdf',
    'application/pdf',
    'application/octet-stream',
  ]);
  const wide = Buffer.from('\ufeff<p>hi', 'utf16le');
  for (const type of [typeOf('<p>%PDF-1.4', 'text/html'), typeOf('%PDF-1.4', 'text/plain'), typeOf(wide)])
    expect(type).toBeUndefined();
});
