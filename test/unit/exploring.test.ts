import { expect, test } from 'vitest';
import { ActionStats } from '../../dist/fetch/explore/action-stats.js';
import { clickResultOf } from '../../dist/fetch/explore/click-result.js';
import { NO_GAIN } from '../../dist/fetch/explore/findings.js';
import { withoutLanguageChoices } from '../../dist/fetch/explore/languages.js';
import { Plan } from '../../dist/fetch/explore/plan.js';
import { onlyReads } from '../../dist/fetch/explore/read-only.js';
import { Returns } from '../../dist/fetch/explore/returns.js';
import { ViewControls, Views } from '../../dist/fetch/explore/views.js';
import { CrawlSession } from '../../dist/verdicts/session.js';

const PAGE = 'http://a.test/list';
const control = (id: number, more = {}) => ({
  ...{ id, kind: 'button', label: `label ${id}`, place: '', role: 'open', isOn: false, isHidden: false, inMenu: false },
  ...more,
});
const gainOf = (texts: string[], urls: string[] = []) => ({
  lines: texts.map((text) => ({ text, mainText: text })),
  links: urls.map((url) => ({ url })),
  placedLines: texts.length,
  isReal: true,
});

/** The ids of each press that a plan makes, on a page whose controls stay as they are. */
function presses(controls, effectOf = (_control) => ({}), isNarrowed = false) {
  const plan = new Plan({ favours: () => true, favoursScrolling: () => true });
  const made: number[][] = [];
  plan.see({ controls, scrollers: [] });
  if (isNarrowed) plan.narrow();
  for (let move = plan.next(1000); move && made.length < 100; move = plan.next(1000)) {
    made.push([move.control, ...move.together].map(({ id }) => id));
    const ms = 10 * (move.together.length + 1);
    plan.note(move, { hasGained: !move.isRepeat, keepsPrevious: true, ms, ...effectOf(move.control) });
    plan.see({ controls, scrollers: [] });
  }
  return made;
}
const many = (length: number, more = {}, from = 0) => Array.from({ length }, (_, n) => control(from + n, more));

test('each arrow of a tree is pressed, though a pressed one is renamed and leaves its place among the others', () => {
  const plan = new Plan({ favours: () => true, favoursScrolling: () => true });
  const pressed: number[] = [];
  const arrows = () => [1, 2, 3].map((id) => control(id, { role: 'plain', label: pressed.includes(id) ? '▼' : '►' }));
  plan.see({ controls: arrows(), scrollers: [] });
  for (let move = plan.next(1000); move && pressed.length < 20; move = plan.next(1000)) {
    pressed.push(...[move.control, ...move.together].map(({ id }) => id));
    plan.note(move, { hasGained: !move.isRepeat, keepsPrevious: true, ms: 10 });
    plan.see({ controls: arrows(), scrollers: [] });
  }
  expect([...new Set(pressed)]).toEqual([1, 2, 3]);
});

test('panels that stay open side by side are opened together, as many as there is time for', () => {
  expect(presses(many(200)).map(({ length }) => length)).toEqual([1, 1, 32, 100, 66]);
});

test('panels that close each other are each opened alone', () => {
  const made = presses(many(10), () => ({ keepsPrevious: false }));
  expect(made.every(({ length }) => length === 1)).toBe(true);
  expect(new Set(made.flat()).size).toBe(10);
});

test('panels whose openers share a class are one group, whatever box each stands in', () => {
  const openers = (own: string) => [0, 1, 2, 3].map((id) => control(id, { kind: `div..box-${'abcd'[id]}>${own}` }));
  const staysOpen = () => ({ hasGained: true, keepsPrevious: true });
  expect(presses(openers('button..summary'), staysOpen)).toEqual([[0], [1], [2, 3]]);
  expect(presses(openers('button.'), staysOpen)).toEqual([[0], [1], [2], [3]]);
});

test.each([
  ['was cut short share out the panels that it left', 'time was up', [[1, 2], [2]]],
  ['was explored to its end press none of its controls', undefined, [[], []]],
])('the views of a page that %s', (_what, cutShort, expected) => {
  const pageOf = (url: string, text: string) => ({ url, content: { text }, cutShort });
  const controls = [control(0), control(1), control(2), control(3, { role: 'plain' })];
  const views = new Views();
  const own = new ViewControls();
  for (const each of controls) own.meet(each);
  own.notePressed([controls[0]]);
  views.note(pageOf(PAGE, 'list'), pageOf(PAGE, 'list\nfirst'), own);
  for (let other = 0; other < 100; other++)
    views.note(pageOf(`${PAGE}/${other}`, 'a'), pageOf(`${PAGE}/${other}`, 'a\nb'), new ViewControls());
  const wanted = ['#/a', '#/b'].map((hash) => {
    const view = new ViewControls(views.wholeOf(pageOf(PAGE + hash, 'list\nmore')));
    const left = controls.filter((each) => view.meet(each));
    view.notePressed(left.slice(0, 1));
    return left.map(({ id }) => id);
  });
  expect(wanted).toEqual(expected);
});

test('a repetitive group waits for the rest of the page, and is still finished before a tab could take it away', () => {
  const others = [control(100, { kind: 'tab', role: 'switch' }), control(101, { kind: 'more', role: 'onward' })];
  const made = presses([...many(40), ...others], () => ({ isRepetitive: true }));
  expect(made.map(([first]) => first)).toEqual([0, 1, 2, 101, 101, 34, 100]);
});

test('a few panels are opened before the many that would make the page slow, and pop-ups after them', () => {
  const popups = many(3, { kind: 'list', hasPopup: true }, 200);
  const made = presses([...popups, control(300, { kind: 'lone' }), ...many(40), ...many(4, { kind: 'model' }, 100)]);
  expect(made.map(([first]) => first)).toEqual([100, 101, 102, 0, 1, 2, 34, 300, 200, 201, 202]);
});

test('a narrowed plan still opens a large group and turns pages, and leaves the rest', () => {
  const others = ['open', 'plain', 'switch', 'onward'].map((role, n) => control(100 + n, { kind: role, role }));
  const made = presses([...many(40), ...others], () => ({}), true).flat();
  expect(new Set(made)).toEqual(new Set([...many(40).map(({ id }) => id), 103]));
});

/** The seconds at which exploring lapses, with a move each second. */
function lapses(controls: number, shownAt: (second: number) => object, exploreTime = 60_000) {
  const returns = new Returns(exploreTime);
  return Array.from({ length: 20 }, (_, second) => second).filter((second) =>
    returns.haveLapsed({ ms: 1000 * second, chars: 100_000, links: 0, ...shownAt(second) }, controls),
  );
}

test('only a crowded page that has had a quarter of its time, and has ceased to grow, lapses', () => {
  expect(lapses(2000, () => ({}))).toEqual([15, 17, 19]);
  expect(lapses(200, () => ({}))).toEqual([]);
  expect(lapses(2000, () => ({}), 120_000)).toEqual([]);
  expect(lapses(2000, (second) => ({ links: second >> 1 }))).toEqual([]);
  expect(lapses(2000, (second) => ({ chars: 100_000 + 400 * second }))).toEqual([]);
});

test('a control that gave nothing is not pressed again because the text around it has changed', () => {
  const plan = new Plan({ favours: () => true, favoursScrolling: () => true });
  const see = (place: string) => plan.see({ controls: many(2, { role: 'plain', place }), scrollers: [] });
  for (const place of ['a', 'b']) {
    see(place);
    plan.note(plan.next(1000), { hasGained: false });
  }
  see('c');
  expect(plan.next(1000)).toBeUndefined();
});

/** On how many of ten pages a control is pressed. */
function pagesPressed(pressed, gainOnPage, stats = new ActionStats()) {
  return Array.from({ length: 10 }, (_, n) => {
    const page = stats.forPage(PAGE, true);
    const isPressed = page.favours(pressed.at(-1));
    if (isPressed) page.learn(pressed, gainOnPage(n), false);
    page.share();
    return isPressed;
  }).filter(Boolean).length;
}

test("a menu's controls are given up after two pages, and content never is", () => {
  const inMenu = many(3, { inMenu: true });
  expect(pagesPressed(inMenu, () => NO_GAIN)).toBe(2);
  expect(pagesPressed(inMenu, () => gainOf(['Guides'], ['http://a.test/guides']))).toBe(2);
  expect(pagesPressed(inMenu, (n) => gainOf([`Part ${n}`], [`http://a.test/${n}`]))).toBe(10);
  expect(pagesPressed([control(0, { showsMore: true })], () => NO_GAIN)).toBe(4);
  expect(pagesPressed([control(0, { role: 'plain' })], () => NO_GAIN)).toBe(2);
  expect(pagesPressed([control(0)], () => gainOf(['The same terms of delivery stand on every product page.']))).toBe(
    10,
  );
});

test("a tab drops a menu's control once other tabs have ended and found it useless", () => {
  const stats = new ActionStats();
  const [theme, pages] = [control(0, { inMenu: true }), [1, 2, 3].map(() => stats.forPage(PAGE, true))];
  for (const page of pages.slice(0, 2)) page.learn([theme], NO_GAIN, false);
  expect(pages[2].favours(theme)).toBe(true);
  for (const page of pages.slice(0, 2)) page.share();
  expect(pages[2].favours(theme)).toBe(false);
});

test('pages that find the same side by side count as one find', () => {
  const stats = new ActionStats();
  const [tree, pages] = [control(0, { role: 'plain' }), [1, 2, 3].map(() => stats.forPage(PAGE, true))];
  for (const page of pages) page.learn([tree], gainOf(['Guides'], ['http://a.test/guides']), false);
  for (const page of pages) page.share();
  expect(stats.forPage(PAGE, true).favours(tree)).toBe(false);
});

test('a branch of a tree is opened although the arrows of other branches were given up', () => {
  const stats = new ActionStats();
  const arrow = (place: string) => control(0, { role: 'plain', label: '►', place });
  const opened = pagesPressed([arrow('► Birds')], () => gainOf(['Heron'], ['http://a.test/heron']), stats);
  expect([opened, stats.forPage(PAGE, true).favours(arrow('► Fish'))]).toEqual([2, true]);
});

test('a tooltip is no find, whatever it says', () => {
  const tooltip = (n: number) => ({ ...gainOf([]), lines: [{ text: `Posted on day ${n}`, mainText: '' }] });
  expect(pagesPressed([control(0, { role: 'hover' })], tooltip)).toBe(2);
});

test('a few empty branches do not end the opening of a tree', () => {
  const arrows = many(9, { role: 'plain', label: '►' }).map((each) => ({ ...each, place: `branch ${each.id}` }));
  const made = presses(arrows, ({ id }) => ({ hasGained: id === 0, keepsPrevious: undefined }));
  expect(new Set(made.flat()).size).toBe(9);
});

test('unknown controls in a dialog are soon left alone, and its tabs are not', () => {
  const inDialog = { inDialog: true };
  const tabs = many(5, { ...inDialog, kind: 'tab', role: 'switch', showsMore: true }, 100);
  const made = presses([...many(10, { ...inDialog, role: 'plain' }), ...tabs], () => ({ hasGained: false }));
  expect(made.flat()).toEqual([0, 1, 100, 101, 102, 103, 104]);
});

test('names each control with the links that it revealed, and again where it is passed over', () => {
  const [stats, menu, revealed] = [new ActionStats(), control(0, { inMenu: true }), new Map()];
  const gain = gainOf(['Guides'], ['http://a.test/guides']);
  for (const page of [1, 2].map(() => stats.forPage(PAGE, true, (name, links) => revealed.set(name, links)))) {
    page.learn([menu], gain, false);
    page.share();
  }
  const [withMenu, without] = [stats.forPage(PAGE, true), stats.forPage(PAGE, true)];
  expect([withMenu.favours(menu), without.passedOver]).toEqual([false, []]);
  expect(withMenu.passedOver.map((name) => revealed.get(name))).toEqual([gain.links]);
});

test('what was learned holds for the same site alone', () => {
  const stats = new ActionStats();
  const [article, feed] = [{ features: ['html', 'article'] }, { features: ['html', 'article', 'cards'] }];
  pagesPressed([control(0)], () => NO_GAIN, stats);
  for (const _ of [1, 2, 3]) stats.forPage(PAGE, true).learnScrolling(article, false, false);
  expect(stats.forPage(PAGE, true).favoursScrolling(feed), 'a new kind of list is scrolled').toBe(true);
  stats.forPage(PAGE, true).learnScrolling(feed, true, true);
  const page = stats.forPage(PAGE, true);
  expect([page.favours(control(0)), page.favoursScrolling(article), page.favoursScrolling(feed)]).toEqual([
    false,
    false,
    true,
  ]);
  expect(stats.forPage('http://b.test/', true).favours(control(0))).toBe(true);
});

const resultOf = (role: string, changes = {}, reaction = {}, gain = gainOf(['new'])) =>
  clickResultOf(
    control(0, { role }),
    {
      changes: { hasDrawn: true, addedChars: 50, removedChars: 0, addresses: [], shown: { chars: 0 }, ...changes },
      errors: [],
      ...reaction,
    },
    { url: PAGE, weigh: () => gain, weighOtherPage: () => NO_GAIN },
  );

test('what is drawn under another address is another page, unless a list only noted its progress', () => {
  expect(resultOf('plain', { addresses: ['http://a.test/item'] })).toMatchObject({ hasLeft: true, isKept: false });
  expect(resultOf('onward', { addresses: [`${PAGE}?shown=20`] })).toMatchObject({ hasLeft: false, isKept: true });
  expect(resultOf('open', { addresses: [`${PAGE}#/panel`] })).toMatchObject({
    isKept: true,
    places: [`${PAGE}#/panel`],
  });
});

test('a panel is kept though its lines stand elsewhere, and the complaint about a blocked request is not', () => {
  expect(resultOf('open', {}, {}, { ...NO_GAIN, placedLines: 2 }).isKept).toBe(true);
  expect(resultOf('plain', {}, { wasBlocked: true, lacking: 'blocked' })).toMatchObject({
    isKept: false,
    lacking: undefined,
  });
});

test('a pager whose request was blocked lacks its rows, but not one whose rows came beside a blocked report', () => {
  const blocked = { wasBlocked: true, lacking: 'blocked' };
  expect(resultOf('onward', { hasDrawn: false }, blocked, NO_GAIN).lacking).toBe('blocked');
  expect(resultOf('onward', {}, { ...blocked, hasFetched: true }).lacking).toBeUndefined();
});

test.each([
  ['GET', '/rows?page=2&csrf=1', undefined, true],
  ['POST', '/graphql', '{"query":"query { rows }"}', true],
  ['POST', '/graphql', '{"query":"query { a } mutation { b }"}', false],
  ['POST', '/rows', 'page=2', false],
  ['DELETE', '/rows/1', undefined, false],
])('while exploring, %s %s with the body %s is sent: %s', (method, path, postData, isSent) =>
  expect(
    onlyReads({ method, url: `http://a.test${path}`, postData, headers: {} }, { session: new CrawlSession() }),
  ).toBe(isSent),
);

test("leaves the languages of the site's frame alone, under any of their names, but not those of the content", () => {
  const named = (labels: string[], more: object) =>
    labels.map((label, id) => control(id, { label, role: 'plain', ...more }));
  const controls = [
    ...named(['Deutsch', '简体中文', '🇧🇷 Português (Brasil)', 'Korean', '法语', 'Bahasa gaul'], {
      kind: 'a',
      inMenu: true,
    }),
    ...named(['Shop', 'English', 'French cooking'], { kind: 'b', inMenu: true }),
    ...named(['Spanish'], { kind: 'c' }),
  ];
  expect(withoutLanguageChoices(controls, 'zh-CN').map(({ label }) => label)).toEqual([
    'Shop',
    'French cooking',
    'Spanish',
  ]);
});

test('a tab is pressed on every page, however brief and alike its panel is', () => {
  const stats = new ActionStats();
  const tab = control(0, { role: 'switch', showsMore: true });
  for (let n = 0; n < 40; n++) {
    const page = stats.forPage(`${PAGE}/${n}`, true);
    expect(page.favours(tab)).toBe(true);
    page.learn([tab], gainOf(['Dependencies (1)']), false);
    page.share();
  }
});
