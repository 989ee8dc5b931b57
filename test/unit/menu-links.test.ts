import { expect, test } from 'vitest';
import { MenuLinks } from '../../dist/content/menu-links.js';
import { bareLink } from '../../dist/extract/links.js';

const at = (name: string) => `http://site.test/${name}`;
const menu = (...names: string[]) => names.map((name) => ({ ...bareLink(at(name), 'link', name), inMenu: true }));
const namesOf = (links: readonly { text: string }[]) => links.map(({ text }) => text).sort();
const TREE = [...'abcdefghijkl'];

test('a control has the links that it revealed on two pages, and none that were on one page alone', () => {
  const menus = new MenuLinks();
  menus.learnControl('more', at('a'), menu('help', 'edit-a'), []);
  menus.learnControl('more', at('a'), menu('jobs'), []);
  expect(menus.behind('more')).toEqual([]);
  menus.learnControl('more', at('b'), menu('help', 'jobs', 'edit-b'), []);
  expect(namesOf(menus.behind('more'))).toEqual(['help', 'jobs']);
  expect(menus.behind('another')).toEqual([]);
  expect(namesOf(menus.unknownOf(menu('help', 'edit-b')))).toEqual(['edit-b']);
});

test('a link that one page showed anyway, or that leads to that page, still belongs to the control', () => {
  const menus = new MenuLinks();
  menus.learnControl('more', at('a'), menu('help', 'b'), menu('jobs'));
  menus.learnControl('more', at('b'), menu('a', 'jobs'), menu('help'));
  expect(namesOf(menus.behind('more'))).toEqual(['a', 'b', 'help', 'jobs']);
});

test('one page gives a whole tree, for the pages that it lists and that show it', () => {
  const menus = new MenuLinks();
  menus.learnTree(at('a'), menu('a', 'edit-a'), menu(...TREE, 'edit-a'));
  expect(namesOf(menus.treeOf(at('c'), menu('a', 'c')))).toEqual(TREE);
  expect(menus.treeOf(at('unlisted'), menu('a'))).toEqual([]);
  expect(menus.treeOf(at('c'), menu('c', 'x', 'y'))).toEqual([]);
});

test('the branch that was open on the first page joins the tree once another page has shown it', () => {
  const menus = new MenuLinks();
  menus.learnTree(at('a'), menu('a', 'b'), menu(...TREE));
  expect(namesOf(menus.treeOf(at('c')))).not.toContain('b');
  menus.learnTree(at('b'), menu('a', 'b'), menu('a', 'b'));
  expect(namesOf(menus.treeOf(at('c')))).toEqual(TREE);
});

test('a larger tree replaces the known one, and another tree is not joined to it', () => {
  const menus = new MenuLinks();
  menus.learnTree(at('a'), [], menu(...TREE));
  menus.learnTree(at('A'), [], menu(...TREE.map((name) => name.toUpperCase())));
  menus.learnTree(at('b'), [], menu(...TREE, 'm'));
  expect(namesOf(menus.treeOf(at('c')))).toEqual([...TREE, 'm']);
});
