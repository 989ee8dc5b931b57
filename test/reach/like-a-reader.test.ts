// Exploring spends its time on what a reader would, and keeps no other page waiting.
import { expect, test } from 'vitest';
import { resume } from '../../dist/index.js';
import { command, crawlSite, resultsOf } from '../rig/dowser.js';
import { anchors, anyPage, doc, js, numbered, prose, serve, text } from '../rig/site.js';

const loader = (label: string, path: string) =>
  `<button onclick="fetch('${path}').then((r) => r.text()).then((html) => this.insertAdjacentHTML('beforebegin', html))">${label}</button>`;
const robots = (content: string) => `<meta name=robots content="${content}">`;

test('a page that is not kept is explored only for the links that it lets be followed', async () => {
  const site = await serve({
    '/': doc('home', anchors('/closed', '/list')),
    '/closed': doc('closed', loader('Load more', '/api/closed'), robots('noindex, nofollow')),
    '/list': doc('list', loader('Details', '/api/details') + loader('Load more', '/api/rows'), robots('noindex')),
    '/api/rows': ({ nth }) => (nth === 1 ? `<p>${anchors('/post')}` : ''),
    rest: anyPage,
  });
  const { saved } = await crawlSite(site, { render: 'always' });
  expect([saved, site.paths(/api.(closed|details)/)]).toEqual([['/', '/post'], []]);
});

test("a page's links are followed while it is still explored", async () => {
  const site = await serve({
    '/': doc('home', anchors('/linked') + loader('Load more', '/more')),
    '/linked': anyPage,
    // Each part comes slowly, until the other page has been asked for.
    '/more': ({ nth }) => (site.count('/linked') || nth > 40 ? '' : text(`<p>${prose(nth)}`, 300)),
  });
  const { saved, at } = await crawlSite(site);
  expect(saved).toEqual(['/', '/linked']);
  expect(site.count('/more')).toBeLessThan(40);
  expect(at('/').cutShort).toBeUndefined();
});

test('a check for an outage does not explore a saved page again', async () => {
  const empties = numbered('/empty', 4);
  const site = await serve({
    '/': doc('home', `<p>${prose('long', 400)}${anchors(empties)}${loader('Load more', '/more')}`),
    '/more': text(''),
    rest: '<title>List</title><p>There is nothing in this list yet.',
  });
  await crawlSite(site, { render: 'always', concurrency: 1 });
  expect([site.count('/'), site.count('/more')]).toEqual([2, 1]);
});

test('a page that is still explored at the time limit waits for the next run, which saves it whole', async () => {
  let isEndless = true;
  const site = await serve({
    '/': doc('home', anchors('/feed')),
    '/feed': doc('feed', loader('Load more', '/more')),
    '/more': ({ nth }) => (isEndless ? text(`<p>${prose(nth)}`, 200) : ''),
  });
  const { dir, status, at } = await crawlSite(site, { timeLimit: '15s' });
  expect([status.phase, at('/feed').state]).toEqual(['time-limit', 'waiting']);
  isEndless = false;
  await resume(dir, { timeLimit: '1h' }).finished;
  expect(resultsOf(dir, site).at('/feed')).toMatchObject({ state: 'done' });
});

test("a menu's setting adds nothing to the text, though tabs that remember their choice do", async () => {
  const storing = (id: string, words: string) =>
    `onclick="localStorage.setItem('choice', 1); ${id}.textContent = '${words}'"`;
  const body = `<nav><button ${storing('command', 'install otter globally')}>Global package</button></nav>
    <p id=command>install otter here</p>
    <button ${storing('sample', 'the same sample in Python')}>Python</button><p id=sample>a sample that is written in Ruby</p>`;
  const { at } = await crawlSite(await serve({ '/': doc('home', body) }));
  expect(at('/').text).toMatch(/otter here.*in Ruby.*in Python/s);
  expect(at('/').text).not.toContain('globally');
});

test('a pop-up that follows the scrolling does not make a page endless', async () => {
  const follower = js(`onscroll = () => (tip.style.top = scrollY + 1200 + 'px')`);
  const site = await serve({
    '/': doc('home', `<div id=tip style="position: absolute; top: 1200px">tip</div>${follower}`),
  });
  expect((await crawlSite(site, { exploreTime: '20s' })).at('/').cutShort).toBeUndefined();
});

test('rows that set a bare fragment lead to pages of their own, and tabs that do so stay in theirs', async () => {
  const [ids, tabs] = [
    ['4f2a9c', 'otter'],
    ['care', 'diet'],
  ];
  const texts = JSON.stringify(Object.fromEntries([...ids, ...tabs].map((id) => [id, prose(id)])));
  const draw = js(`const texts = ${texts};
    const pressable = (id) => '<div onclick="location.hash = \\'' + id + '\\'">Open ' + id + '</div>';
    view.innerHTML = '<h1>Index</h1>' + ${JSON.stringify(tabs)}.map(pressable).join('') + '<p id=panel>Choose one of the tabs above.</p>' + ${JSON.stringify(ids)}.map(pressable).join('');
    const index = view.innerHTML;
    (onhashchange = () => {
      const id = location.hash.slice(1);
      if (${JSON.stringify(ids)}.includes(id)) return (view.innerHTML = '<h1>Record ' + id + '</h1><p>' + texts[id]);
      if (!window.panel) view.innerHTML = index;
      if (id) panel.textContent = texts[id];
    })()`);
  const site = await serve({ '/': `<!doctype html><title>App</title><main id=view></main>${draw}` });
  const { saved, at, dir } = await crawlSite(site);
  expect(saved).toEqual(['/', '/#4f2a9c', '/#otter']);
  for (const id of ids)
    expect([at(`/#${id}`).text.includes(prose(id)), at('/').text.includes(prose(id))]).toEqual([true, false]);
  for (const id of tabs) expect(at('/').text).toContain(prose(id));
  expect((await command('explain', dir, site.url('/#otter'))).stdout).toContain(site.url('/#otter'));
  expect((await command('get', site.url('/#otter'))).stdout).toContain('# Record otter');
});

test('a frame is saved in its page, and as a page of its own only if a link leads there too', async () => {
  const site = await serve({
    '/': doc('home', `<iframe src=/part></iframe><iframe src=/linked></iframe>${anchors('/other')}`),
    '/other': doc('other', anchors('/linked')),
    rest: anyPage,
  });
  const { saved, at } = await crawlSite(site);
  expect(saved).toEqual(['/', '/linked', '/other']);
  expect(at('/').text).toContain(prose('page /part'));
  expect(at('/part').message).toContain(`a part of ${site.url()}`);
  expect((await crawlSite(site, { render: 'never' })).saved).toContain('/part');
});

test('every branch of a tree is opened, though each section has its own and all arrows look alike', async () => {
  const sections = numbered('/s', 6);
  const branch = (name: string) =>
    `<li><span onclick="this.parentNode.insertAdjacentHTML('beforeend', '<ul><li><a href=${name}/leaf>leaf</a></ul>')">►</span> ${prose(name, 1)}`;
  const site = await serve({
    '/': doc('home', anchors(sections)),
    rest: ({ url: { pathname } }) =>
      doc(pathname, `<nav><ul>${branch(sections.indexOf(pathname) > 3 ? pathname : '/shared')}</ul></nav>`),
  });
  const { saved } = await crawlSite(site, { render: 'always', concurrency: 1 });
  expect(saved.filter((path) => path.endsWith('leaf'))).toEqual(['/s4/leaf', '/s5/leaf', '/shared/leaf']);
});
