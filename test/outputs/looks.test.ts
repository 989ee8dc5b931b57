import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { type CrawlOptions, recrawl, shot } from '../../dist/index.js';
import { command, scratch } from '../rig/dowser.js';
import { anchors, doc, js, type Route, serve } from '../rig/site.js';
import { FONT } from './font.js';
import { crawled } from './stored.js';

const SCREENSHOTS = { render: 'auto', screenshot: true, explore: false, viewport: '500x400' } as const;

async function again(crawl: Awaited<ReturnType<typeof crawled>>, options: CrawlOptions = {}) {
  await recrawl(crawl.dir, options).finished;
  return [...crawl.stored.changes()].map(({ kind, url }) => `${kind} ${new URL(url).pathname}`);
}

test('a change of look is reported with its pictures, which later recrawls leave alone', async () => {
  const sheet = (body: string) => ({ type: 'text/css', body });
  const styled = (title: string, body: string) => doc(title, body, '<link rel=stylesheet href=/look.css>');
  const routes: Record<string, Route> = {
    '/': styled('Home', anchors('/kettle', '/news')),
    '/kettle': styled('水壶', '<p class=price>三十元 30</p>'),
    '/news': doc('News', 'Monday'),
    '/look.css': sheet('.price { color: black }'),
  };
  const crawl = await crawled(routes, SCREENSHOTS);
  const read = (path = '') => readFileSync(join(crawl.dir, path));
  const first = read(crawl.at('/kettle').screenshot);
  Object.assign(routes, { '/look.css': sheet('.price { color: white }'), '/news': doc('News', 'Tuesday') });
  const { stdout, stderr } = await command('recrawl', crawl.dir);
  expect(stdout).toBe(`restyled ${crawl.site.url('/kettle')}\nchanged ${crawl.site.url('/news')}\n`);
  expect(stderr).toContain('0 new, 1 changed, 0 gone, 1 restyled');
  const second = read(crawl.at('/kettle').screenshot);

  routes['/look.css'] = sheet('.price { color: red }');
  expect(await again(crawl, { restyleThreshold: 0.01 })).toEqual([]);
  const [restyled, changed] = crawl.stored.changes({ recrawl: 1 });
  expect([read(restyled?.before).equals(first), read(restyled?.after).equals(second)]).toEqual([true, true]);
  for (const change of [restyled, changed])
    expect(PNG.sync.read(read(change?.difference)).data.includes(Buffer.from([255, 0, 0, 255]))).toBe(true);
});

/** One pixel that is red and blue in turn. */
function blinkingGif() {
  const frame = (pixels: string) => `21f90400070000002c0000000001000100000202${pixels}00`;
  const loop = `21ff0b${Buffer.from('NETSCAPE2.0').toString('hex')}0301000000`;
  return Buffer.from(`47494638396101000100800000ff00000000ff${loop}${frame('4401')}${frame('4c01')}3b`, 'hex');
}

test('animations, carets, late fonts and masked parts are no change, and what stands beside them is', async () => {
  const spin = '<style>@keyframes slide { to { translate: 200px } } .slides { animation: slide 1.3s infinite }</style>';
  const script = js(`(function draw(now) {
    const pen = canvas.getContext('2d');
    pen.fillStyle = 'hsl(' + now / 3 + ' 90% 50%)';
    pen.fillRect(0, 0, 50, 50);
    driven.style.translate = (now / 10) % 200 + 'px';
    requestAnimationFrame(draw) })(0)`);
  let colour = 'black';
  const routes: Record<string, Route> = {
    '/': ({ nth }) =>
      doc(
        'Restless',
        `${spin}<p class=slides>slides</p><input autofocus><img src=/blink.gif width=40><iframe src=/frame></iframe>
        <svg height=20><circle r=9 cy=10><animate attributeName=cx values="0;200" dur=1.7s repeatCount=indefinite /></svg>
        <canvas id=canvas width=50 height=50></canvas><div id=driven style="width: 20px; height: 20px; background: red"></div>
        <div class=advert style="height: 30px; background: hsl(${nth * 90} 90% 50%)"></div>
        <p style="color: ${colour}; font-family: late">steady</p><p style="font-family: optional">optional</p>${script}`,
        `<style>@font-face { font-family: late; src: url(/late.ttf); font-display: swap }
        @font-face { font-family: optional; src: url(/late.ttf?optional); font-display: optional }</style>`,
      ),
    '/frame': `${spin}<p class=slides>framed</p>`,
    '/blink.gif': { type: 'image/gif', body: blinkingGif() },
    '/late.ttf': ({ nth }) => ({ ...FONT, afterMs: nth === 1 ? 2500 : 0 }),
  };
  const crawl = await crawled(routes, { ...SCREENSHOTS, scope: 'page' });
  expect(await again(crawl, { mask: ['.advert'] })).toEqual([]);
  colour = 'green';
  expect(await again(crawl)).toEqual(['restyled /']);
});

test('an optional font that comes too late for the first paint is in the picture', async () => {
  const page = (display: string) =>
    doc('Fonts', `<p style="font: 40px late">Kettle`, `<link rel=stylesheet href=/${display}.css>`);
  const sheet = (display: string) => ({
    type: 'text/css',
    body: `@font-face { font-family: late; src: url(/late.ttf?${display}); font-display: ${display} }`,
  });
  const pictures = [];
  for (const display of ['swap', 'optional']) {
    const routes = { '/': page(display), [`/${display}.css`]: sheet(display), '/late.ttf': { ...FONT, afterMs: 500 } };
    const crawl = await crawled(routes, { ...SCREENSHOTS, scope: 'page' });
    pictures.push(PNG.sync.read(readFileSync(join(crawl.dir, crawl.at('/').screenshot ?? ''))).data);
  }
  expect(pictures[0].equals(pictures[1])).toBe(true);
});

test("a picture of a whole page catches no placeholder on its way from a narrow window's colour", async () => {
  const style = `<style>input { font-size: 60px; position: absolute; top: 0 } ::placeholder { color: blue; opacity: 1; transition: color 0s 5s }
    @media (max-width: 400px) { ::placeholder { color: red; transition: none } }</style>`;
  const body = '<input placeholder=████><p style="height: 900px">Tall</p>';
  const crawl = await crawled({ '/': doc('Search', body, style) }, { ...SCREENSHOTS, scope: 'page' });
  const { data, width } = PNG.sync.read(readFileSync(join(crawl.dir, crawl.at('/').screenshot ?? '')));
  const at = 4 * (40 * width + 30);
  expect([...data.subarray(at, at + 3)]).toEqual([0, 0, 255]);
});

test('a page that grows as its picture is taken is pictured to its end', async () => {
  const grow = js(`onresize = () => (document.body.style.height = '1000px')`);
  const page = doc('Growing', `<p>Tall</p>${grow}`, '<style>* { margin: 0 } body { height: 900px }</style>');
  const crawl = await crawled({ '/': page }, { ...SCREENSHOTS, scope: 'page' });
  expect(PNG.sync.read(readFileSync(join(crawl.dir, crawl.at('/').screenshot ?? ''))).height).toBe(1000);
});

const PROBE = js(`document.body.append([innerWidth, devicePixelRatio, navigator.maxTouchPoints > 0,
  matchMedia('(prefers-color-scheme: dark)').matches, matchMedia('(hover)').matches].join('/'))`);
const RESPONSIVE = '<meta name=viewport content="width=device-width">';

test('a device and a colour scheme hold for every page, and each page is printed', async () => {
  const crawl = await crawled(
    { '/': doc('One', anchors('/two') + PROBE, RESPONSIVE), '/two': doc('Two', PROBE, RESPONSIVE) },
    { render: 'auto', device: 'pixel 7', colorScheme: 'dark', pdf: true, screenshot: 'viewport', concurrency: 1 },
  );
  for (const { text, pdf = '', screenshot = '' } of crawl.records) {
    expect(text).toContain('412/2.625/true/true/false');
    expect(readFileSync(join(crawl.dir, pdf), 'latin1')).toMatch(/^%PDF-/);
    expect(PNG.sync.read(readFileSync(join(crawl.dir, screenshot))).width).toBe(1082);
  }
  expect(crawl.saved).toEqual(['/', '/two']);
  for (const { headers } of crawl.site.seen) expect(headers['user-agent']).toMatch(/Pixel 7.*Mobile.*dowser/);
});

test('shot takes a device, whose window gives way to one that is named', async () => {
  const site = await serve({ '/': doc('One', PROBE, RESPONSIVE) });
  const { files } = await shot(site.url(), { out: scratch(), device: 'iPhone 15', viewport: '300x500', pdf: true });
  expect(readFileSync(files.rendered ?? '', 'utf8')).toContain('300/3/true/false/false');
  expect(readFileSync(files.pdf ?? '', 'latin1')).toMatch(/^%PDF-/);
  const refused = await command('shot', site.url(), '--device', 'Pixel 700');
  expect(refused.stderr).toMatch(/--device: expected a device .* but got "Pixel 700"/);
});
