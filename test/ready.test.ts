import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { crawlSite } from './rig/dowser.js';
import { anchors, anyPage, doc, js, serve, text } from './rig/site.js';

const HELPERS = `const show = (words) => (slot.textContent = 'Arrived ' + words); const get = (path) => fetch(path).then((answer) => answer.text());`;
const app = (name: string, code: string) => doc(name, `<div id="slot"></div>${js(HELPERS + code)}`);

const LATE: Record<string, string> = {
  'slow-answer': `get('/slow').then(show)`,
  timer: `setTimeout(() => get('/quick').then(show), 1200)`,
  chain: `get('/quick').then(() => setTimeout(() => import('/part.js').then((part) => requestAnimationFrame(() => show(part.words))), 150))`,
  scheduler: `const { port1, port2 } = new MessageChannel(); let left = 200; port1.onmessage = () => (left-- ? port2.postMessage(0) : show('at last')); port2.postMessage(0)`,
  worker: `new Worker('/worker.js').onmessage = ({ data }) => show(data)`,
  socket: `new WebSocket('ws://' + location.host).onmessage = ({ data }) => show(data)`,
  'never-idle': `new EventSource('/stream'); setInterval(() => get('/quick'), 200); setInterval(() => (document.title = Date.now()), 50); get('/quick').then(show)`,
  debounce: `const { now } = Date; const due = now() + 900; (function wait() { now() < due ? setTimeout(wait, due - now()) : show('at last') })()`,
  'clocks-agree': `const clocks = (frame) => [Date.now(), +new Date(), performance.now(), new Event('x').timeStamp, frame ?? performance.now()]; const before = clocks();
    setTimeout(() => requestAnimationFrame((frame) => show(clocks(frame).every((time, n) => time - before[n] > 2400) && new Date().constructor === Date ? 'at last' : 'early')), 2500)`,
  'timers-in-order': `let words = ''; const never = setTimeout(() => (words = 'x'), 2000); setTimeout(() => show(words), 2900); setTimeout((word) => { words += word; clearTimeout(never) }, 1500, 'st');
    const letters = [...'at la']; const typing = setInterval(() => { document.body.append('.'); words += letters.shift(); if (!letters.length) clearInterval(typing) }, 200)`,
  transition: `slot.style.cssText = 'transition: opacity 1s'; slot.offsetTop; slot.style.opacity = 0.5; slot.ontransitionend = () => show('at last'); setTimeout(() => {}, 1500)`,
  animation: `const begun = performance.now(); requestAnimationFrame(function draw(time) { slot.style.width = time - begun + 'px'; time - begun < 400 ? requestAnimationFrame(draw) : show('at last') })`,
  'server-job': `const ask = () => setTimeout(() => get('/job').then((words) => (words ? show(words) : ask())), 1000); ask()`,
  'replaced-built-ins': `JSON.stringify = Array.prototype.map = document.querySelectorAll = null; setTimeout(show, 300, 'at last')`,
};

test('waits for a page to finish, however it gets its content', async () => {
  let jobBegun: number | undefined;
  const site = await serve({
    '/': doc('home', anchors(Object.keys(LATE))),
    '/slow': text('at last', 2500),
    '/quick': text('at last', 50),
    '/job': () => {
      jobBegun ??= Date.now();
      return text(Date.now() > jobBegun + 1500 ? 'at last' : '');
    },
    '/part.js': { type: 'text/javascript', body: `export const words = 'at last'`, afterMs: 200 },
    '/worker.js': { type: 'text/javascript', body: `setTimeout(() => postMessage('at last'), 400)` },
    '/stream': ({ response }) =>
      void response.writeHead(200, { 'content-type': 'text/event-stream' }).write(': hello\n\n'),
    rest: ({ url }) => app(url.pathname, LATE[url.pathname.slice(1)] ?? ''),
  });
  site.server.on('upgrade', ({ headers }, socket) => {
    const key = createHash('sha1')
      .update(`${headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`)
      .digest('base64');
    const handshake = ['HTTP/1.1 101 OK', 'Upgrade: websocket', 'Connection: Upgrade', `Sec-WebSocket-Accept: ${key}`];
    socket.on('error', () => {}).write(`${handshake.join('\r\n')}\r\n\r\n`);
    setTimeout(() => socket.end(Buffer.from('\x81\x07at last', 'latin1')), 800);
  });
  const { at } = await crawlSite(site);
  for (const name of Object.keys(LATE)) expect(at(`/${name}`).text, name).toContain('Arrived at last');
});

test('reads a page under a strict content security policy', async () => {
  const site = await serve({
    '/': {
      headers: { 'content-security-policy': "default-src 'self'; require-trusted-types-for 'script'" },
      body: doc('home', '<script src="/own.js"></script>'),
    },
    '/own.js': { type: 'text/javascript', body: `setTimeout(() => document.body.append('allowed words'), 200)` },
  });
  expect((await crawlSite(site)).at('/').text).toContain('allowed words');
});

test('keeps a finished page whose script never arrives, and says what it stopped waiting for', async () => {
  const site = await serve({
    '/': doc('home', '<script async src="/stalled.js"></script>'),
    '/stalled.js': () => undefined,
  });
  const page = (await crawlSite(site, { timeout: '3s' })).at('/');
  expect(page).toMatchObject({ state: 'done', cutShort: expect.stringContaining('/stalled.js') });
});

test('follows a script or a refresh to the page that it leads to', async () => {
  const site = await serve({
    '/': doc('home', anchors('/by-script', '/by-refresh')),
    '/by-script': doc('leaving', js(`setTimeout(() => (location = '/landing-' + 1), 100)`)),
    '/by-refresh': doc('leaving too', '', '<meta http-equiv="refresh" content="0;url=/landing-2">'),
    rest: anyPage,
  });
  const { at } = await crawlSite(site);
  expect([at('/by-script').title, at('/by-refresh').title]).toEqual(['page /landing-1', 'page /landing-2']);
});

test('--wait-for holds a page until its selector matches, and fails one that never does', async () => {
  const site = await serve({
    '/': app('home', `setTimeout(() => { show('at last'); slot.className = 'done' }, 3500)`),
    rest: anyPage,
  });
  const seeds = [site.url(), site.url('/never')];
  const { at } = await crawlSite(site, { seeds, concurrency: 2, waitFor: '.done', timeout: '7s', retries: 0 });
  expect(at('/').text).toContain('Arrived at last');
  expect(at('/never')).toMatchObject({ reason: 'timeout', message: expect.stringContaining('.done') });
});
