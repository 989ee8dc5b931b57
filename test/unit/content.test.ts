import { expect, test } from 'vitest';
import { isoDate } from '../../dist/content/declared.js';
import { ownTitle } from '../../dist/content/headline.js';
import { readHtml } from '../../dist/content/page.js';
import { convertPage } from '../../dist/export/markdown/convert.js';
import { prose } from '../rig/site.js';

const url = 'http://a.test/page';
const read = (html: string, extraction = {}) =>
  readHtml({ html, url, encoding: 'utf-8' }, { fields: {}, ...extraction }).content;
const markdownOf = (html: string) => convertPage({ html, url, nameFor: String }).markdown;
const paragraphs = (seed: string, count = 5) =>
  Array.from({ length: count }, (_, n) => `<p>${prose(seed + n, 20)}, ${prose(n + seed, 20)}.</p>`).join('');
const teasers = (count: number) =>
  Array.from({ length: count }, (_, n) => `<div><h3><a href="/${n}">Teaser ${n}</a></h3><p>${prose(n, 20)}</div>`).join(
    '',
  );
const ARTICLE =
  '<meta property="og:type" content="article"><meta property="article:published_time" content="2031-03-14">';
const LONG = 'a text that is longer than any label of a button';

/** The main text and the Markdown must agree on each phrase. */
function expectContent(html: string, kept: string[], leftOut: string[]) {
  for (const text of [read(html).mainText, markdownOf(html)])
    expect([...kept, ...leftOut].filter((phrase) => text.includes(phrase))).toEqual(kept);
}

test.for([
  ['a tab', '<div role=tabpanel hidden>Inside</div>'],
  ['a control that names it', '<button aria-controls=x>Cost</button><p>Between<p id=x hidden>Inside'],
  ['a link to it', '<a href="#x">Specs</a><p>Between<div id=x data-dowser-hidden=1>Inside</div>'],
  ['a heading that it alone fills', '<h3>Why?</h3><div hidden>Inside</div><h3>How?</h3>'],
  ['the button before it', `<div><button>Details</button></div><div hidden>Inside, ${LONG}</div><p>After`],
  ['radio buttons that switch it', '<div><input type=radio><div><div>One</div><div hidden>Inside</div></div></div>'],
  ['the list that it is a row of', '<table><tr><td>One<tr style="display: none"><td>Inside</table>'],
  ['its having been on show', '<p>One<div hidden data-dowser-shown>Inside</div>'],
  ['its being all that the page has', `<div style="display:none">Inside ${paragraphs('all')}</div>`],
])('hidden markup is content by %s', ([, html]) => expectContent(`<p>Shown</p>${html}`, ['Shown', 'Inside'], []));

test.for([
  ['a template', '<div data-dowser-hidden=1>Inside</div><p>After'],
  ['a notice after a button', '<button>Share</button><p hidden>Inside'],
  ['a dialog, though a button names it', '<a href="#x">Fork</a><div id=x class="ui modal" hidden>Inside</div>'],
  ['a question that was on show', '<div role=dialog data-dowser-shown>Inside?<button>Yes</button></div>'],
  ['a closed dialog', '<dialog>Inside</dialog>'],
])('hidden markup is no content, but still text: %s', ([, html]) => {
  expectContent(`<p>Shown</p>${html}`, ['Shown'], ['Inside']);
  expect(read(`<p>Shown</p>${html}`).text).toContain('Inside');
});

test('tools are no content, and the same elements in a sentence or as a heading are', () => {
  const html = `<a href="#main">Skip to content</a><h2>Otters<span>[<a href="?edit=1">edit</a>]</span></h2>
    <h2>Notes <span>[<a href="#n">1</a>]</span></h2><p>Press <button>Save</button> twice.<div><button>Load more</button></div>
    <h3><button aria-expanded=false>Do they bite?</button></h3><button role=tab>Python</button>
    <table><tr><th><span role=button aria-expanded=false>Expand</span>Wingspan</table>
    <div class=tocMobile_x><div class="theme-toc"><button>On this page</button></div></div>
    <form><label>Your reply</label><textarea></textarea></form><form><label>Depth <input value=12></label></form>`;
  const kept = ['Otters', 'Notes', '1', 'Press Save twice', 'Do they bite?', 'Python', 'Wingspan', 'Depth'];
  expectContent(html, kept, ['Skip to', 'edit', 'Load more', 'Expand', 'On this page', 'Your reply']);
});

test("prose and the page's heading beside the main element are content, and labels there are not", () => {
  const html = `<div>Free delivery</div><div><h1>Otter</h1></div><main>Mammal</main><section>${paragraphs('beside', 1)}</section>`;
  expectContent(html, ['Otter', 'Mammal', prose('beside0', 20)], ['Free delivery']);
});

test('an article keeps all that its author wrote, and loses what the site put around it and into it', () => {
  const html = `<title>The mill turns again | The Weir Times</title>${ARTICLE}<meta name=author content="By The river desk">
    <div>Weather: fine</div><div><h1>The mill turns again</h1><div><div>14 March 2031</div>${paragraphs('a', 3)}
    <div>Advertisement</div><p><a href="/other">The ferry is to run on Sundays as well, says council</a></p>
    <h2>Figures</h2><table><tr><th>Year<th>Sacks<tr><td>2030<td>12</table><p>These help:</p><ul><li><a href="/map">A map</a></ul>
    <div class=media><blockquote>It never stopped.</blockquote></div>${paragraphs('b', 3)}<div class=share><b>Share this</b><ul><li><a href=//s.test>Mail</a></ul></div></div></div>
    <section id=comments><div class=comment>${paragraphs('reply', 1)}</div></section>${teasers(3)}`;
  const kept = ['The mill turns again', prose('a0', 20), 'Figures', 'Sacks', 'A map', 'never stopped', prose('b2', 20)];
  expectContent(html, kept, ['Weather', '14 March', 'Advert', 'Sundays', 'Share this', prose('reply0', 20), 'Teaser']);
  expect(read(html)).toMatchObject({
    kind: 'content',
    headline: 'The mill turns again',
    author: 'The river desk',
    publishedAt: '2031-03-14',
  });
  expect(read(html).text).toContain(prose('reply0', 20));
});

test('an article with no metadata is known by its dateline, in Chinese too', () => {
  const body = Array.from(
    { length: 6 },
    (_, n) => `<p>${'水车停了三十年，今春又转了起来，村里的人都来看。'.repeat(3)}${n}</p>`,
  );
  const html = `<title>水车又转了_河畔日报</title><div><a href="/">首页</a> 天气晴</div>
    <div><h1>水车又转了</h1><span>来源：本报 2031年3月14日 08:30</span><div>${body.join('')}</div></div><div>版权所有</div>`;
  expectContent(html, ['水车又转了', '来看。5'], ['天气晴', '版权所有']);
  expect(read(html)).toMatchObject({ headline: '水车又转了', publishedAt: '2031-03-14T08:30' });
});

test.for([
  ['declares itself an article', ARTICLE, '<time datetime="2031-03-14">then</time>'],
  ['declares nothing', '', '2031-03-14'],
])("a thread's replies are its content, though it %s", ([, head, date]) => {
  const post = (text: string) => `<div class=post><span>${date}</span>${text}</div>`;
  const html = `<title>Leak</title>${head}<h1>Leak</h1><div>${post(paragraphs('first', 8))}${post('Same here')}${post('Fixed now')}</div>`;
  expectContent(html, [prose('first0', 20), 'Same here', 'Fixed now'], []);
});

test('a manual that calls itself an article loses nothing', () => {
  const html = `${ARTICLE}<main><h1>Install</h1>${paragraphs('m')}<div class=tool><pre>npm i</pre></div>
    <p><a href="/next">Configuring the client for your own server</a></p><h2>See also</h2><ul><li><a href="/b">Options</a></ul></main>`;
  expectContent(html, ['npm i', 'Configuring the client', 'See also', 'Options'], []);
});

test('beside a lead article, teasers, forms and comments go, and other prose stays', () => {
  const html = `<main><article><h1>Kettle</h1>${paragraphs('k')}</article><p>39 crowns</p><section>${teasers(3)}</section>
    <div><h3>Our letter</h3><form><input type=email></form></div><div id=comments>A remark</div></main>`;
  expectContent(html, ['Kettle', '39 crowns'], ['Teaser', 'Our letter', 'A remark']);
});

test.for([
  ['excerpts', `<h1>Latest</h1>${teasers(4)}`, 'listing'],
  [
    'one excerpt of a post',
    `<h1>14 March</h1><h2><a href="/a">The mill</a></h2><div class=entry-content>${paragraphs('e', 1)}</div>`,
    'listing',
  ],
  ['links', '<h1>Index</h1><ul><li><a href="/a">Anchors and chains</a><li><a href="/b">Barges</a></ul>', 'listing'],
  ['headings that link to their own places', `<h2><a href="#a">One</a></h2>${paragraphs('s', 2)}`, 'content'],
  ['headings that link to other routes', `<h2 id=a><a href="#/b?id=a">One</a></h2>${paragraphs('s', 2)}`, 'listing'],
  ['headings that link to other sites', teasers(4).replaceAll('"/', '"http://b.test/'), 'content'],
  ['paragraphs above many links', paragraphs('p') + '<p><a href="/a">Anchors and chains</a>'.repeat(200), 'content'],
])('a page of %s is a %3$s', ([, html, kind]) => expect(read(html).kind).toBe(kind));

test('a heading that links to its own place in a route makes no listing', () => {
  const html = `<h2 id="安装"><a href="#/guide?id=%E5%AE%89%E8%A3%85">安装</a></h2>${paragraphs('s', 2)}`;
  const page = { html, url: 'http://a.test/#/guide', encoding: 'utf-8' };
  expect(readHtml(page, { fields: {} }).content.kind).toBe('content');
});

test('a copy button before code does not indent it', () => {
  expect(markdownOf('<pre><button title="Copy"></button><code>a\nb</code></pre>')).toBe('```\na\nb\n```');
});

test('code that is set as a table or as a box a line keeps its indentation', () => {
  const lines = ['if (a) {', '  b();', '}'];
  const table = lines.map((line, n) => `<tr>\n  <td>${n + 7}</td>\n  <td><code>${line}\n</code></td></tr>`).join('');
  const boxes = lines.map((line) => `<div data-dowser-code>${line}</div>`).join('\n');
  for (const html of [`<table>${table}</table>`, `<div>${boxes}</div>`]) {
    expect(read(html).mainText).toBe(lines.join('\n'));
    expect(markdownOf(html)).toBe(['```', ...lines, '```'].join('\n'));
  }
  expect(markdownOf('<table><tr><td>1<td><code>a</code><tr><td>5<td><code>b</code></table>')).toContain('| 5 | `b` |');
});

test('icons in cells, struck text and videos leave their meaning', () => {
  const html = `<table><tr><th>A<th>B<th>C<tr><td><svg><title>Yes</title></svg><td><i class="fa fa-times"></i><td><i class=spacer></i></table>
    <p><span data-dowser-struck>48</span> 39</p><iframe allowfullscreen title="A knot" src="//v.test/7"></iframe>
    <video><source src="/a.mp4">Your browser is too old</video><iframe src="//ads.test/"></iframe>`;
  expect(markdownOf(html).split('\n').filter(Boolean).slice(2)).toEqual([
    '| Yes | ✗ |  |',
    '~~48~~ 39',
    '[A knot](http://v.test/7)',
    '[Video](http://a.test/a.mp4)',
  ]);
});

test('a field reads what is shown, unless it names only what is hidden', () => {
  const html = '<p><b>In stock</b> <b hidden>Sold out</b></p><i hidden>4711</i>';
  expect(read(html, { fields: { p: 'p', b: 'b', i: 'i' } }).fields).toEqual({
    p: 'In stock',
    b: 'In stock',
    i: '4711',
  });
});

test('what the user drops is no content, and a shadow root hides its fallback', () => {
  const html =
    '<main><p>Opened <x-t datetime="2031"><template shadowrootmode=open>today</template>2031</x-t><p class=n>Hits: 7</main>';
  expect(read(html, { drop: ['.n'] })).toMatchObject({
    mainText: 'Opened today',
    text: 'Opened today\nHits: 7',
    times: [{ text: 'today', datetime: '2031' }],
  });
});

test.for([
  ['Otters - a guide | Wiki', '', 'Otters – a guide', 'Otters - a guide'],
  ['Wiki :: Otters', 'Wiki', '', 'Otters'],
  ['Otters | Wiki', 'Wiki', 'Wiki', 'Otters'],
  ['Otters - a guide', '', 'Habitat', 'Otters - a guide'],
])('%j, on the site %j and under the heading %j, is called %j', ([title, site, heading, own]) =>
  expect(ownTitle(title, site, heading)).toBe(own),
);

test('dates become ISO 8601, with no more than the page said', () => {
  const given = [
    '2031-03-14 8:00:05 +0100',
    '2031/3/4',
    '20310314',
    'Fri, 14 Mar 2031',
    '2031-13-01',
    '0001-01-01',
    'soon',
  ];
  expect(given.map(isoDate)).toEqual([
    '2031-03-14T08:00:05+01:00',
    '2031-03-04',
    '2031-03-14',
    '2031-03-14',
    ...Array(3),
  ]);
});

test('an exclamation mark is escaped only where it would turn a link into a picture', () =>
  expect(
    markdownOf('<h1>Hello!</h1><p>Take care!<p>Look!<a href="/x">here</a><p>a<em>!</em><pre>\\! ls</pre>').split(
      '\n\n',
    ),
  ).toEqual(['# Hello!', 'Take care!', 'Look\\![here](http://a.test/x)', 'a!', '```\n\\! ls\n```']));
