/** Readings set above characters, such as pinyin or furigana, follow the whole word, so that they do not split it. Pure. */
import { type AnyNode, type ChildNode, type Element, isTag, Text } from 'domhandler';
import { textContent } from 'domutils';

const isNamed = (node: AnyNode | null, name: RegExp): node is Element =>
  node !== null && isTag(node) && name.test(node.name);
const isRuby = (node: AnyNode | null): node is Element => isNamed(node, /^ruby$/);

/** The children of a `<ruby>` without its readings. The last of several that touch has those of them all, in brackets. */
export function rubyChildren(ruby: Element): ChildNode[] {
  const bases = ruby.children.filter((child): boolean => !isNamed(child, /^(rt|rtc|rp)$/));
  if (isRuby(ruby.next)) return bases;
  const run: Element[] = [];
  for (let each: AnyNode | null = ruby; isRuby(each); each = each.prev) run.push(each);
  const readings = run
    .reverse()
    .flatMap(({ children }) => children.filter((child) => isNamed(child, /^rtc?$/)))
    .flatMap((reading) => textContent(reading).trim() || []);
  return readings.length ? [...bases, new Text(`(${readings.join(' ')})`)] : bases;
}
