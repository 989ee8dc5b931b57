/** Short selectors for elements that a template has made. Pure. */
import type { Document, Element } from 'domhandler';
import { isTag } from 'domhandler';
import { matches } from '../../extract/fields.js';
import { isStableName } from './class-names.js';

const MAX_ANCESTORS = 5;

export const classesOf = ({ attribs }: Element): string[] => attribs.class?.split(/\s+/).filter(isStableName) ?? [];

export const parentOf = ({ parent }: Element): Element | undefined => (parent && isTag(parent) ? parent : undefined);

export const tagOf = ({ name }: Element): string => (/^[a-z][\w-]*$/.test(name) ? name : '*');

export const isSameSet = (a: readonly Element[], b: ReadonlySet<Element>): boolean =>
  a.length === b.size && a.every((each) => b.has(each));

/** The ways to name all of these elements in one step. */
function namesOf([first, ...others]: readonly Element[]): string[] {
  if (!first) return [];
  const id =
    others.every((each) => each === first) && isStableName(first.attribs.id ?? '') ? [`#${first.attribs.id}`] : [];
  const shared = classesOf(first).filter((name) => others.every((each) => classesOf(each).includes(name)));
  return [
    ...id,
    ...shared.map((name) => `.${name}`),
    ...(others.every(({ name }) => name === first.name) ? [tagOf(first)] : []),
  ];
}

/** It names the records' box too, so that the same cards elsewhere, as under "You may also like", do not match. */
function* candidatesFor(records: readonly Element[]): Generator<string> {
  const names = namesOf(records);
  const own = records[0]?.name === 'tr' ? [...names, 'tr:has(> td)'] : names;
  const paths = [...own];
  let level = records;
  for (let depth = 0; depth < MAX_ANCESTORS; depth++) {
    level = level.flatMap((each) => parentOf(each) ?? []);
    const outer = namesOf(level);
    for (const name of outer) for (const inner of own) yield `${name} ${depth ? '' : '> '}${inner}`;
    for (const name of depth ? outer : []) for (const path of paths) yield `${name} > ${path}`;
    if (!depth) yield* own.filter((name) => name.startsWith('.'));
    const tag = outer.at(-1) ?? '*';
    paths.splice(0, Infinity, ...paths.map((path) => `${tag} > ${path}`));
  }
  const box = records[0] && parentOf(records[0]);
  for (const name of box ? own : []) yield `${positionOf(box as Element)} > ${name}`;
}

function positionOf(element: Element): string {
  const parent = parentOf(element);
  if (!parent || element.name === 'body') return tagOf(element);
  const nth = parent.children.filter((each) => isTag(each) && each.name === element.name).indexOf(element) + 1;
  return `${positionOf(parent)} > ${tagOf(element)}:nth-of-type(${nth})`;
}

/** One that matches these records alone, or else the one that matches the fewest others. */
export function selectorFor(records: readonly Element[], document: Document): string | undefined {
  const wanted = new Set(records);
  let best: { selector: string; count: number } | undefined;
  for (const selector of candidatesFor(records)) {
    const found = matches(selector, document);
    if (isSameSet(found, wanted) && /[.#:]|^(table|tbody|dl|main)\b/.test(selector)) return selector;
    const hasAll = found.filter((each) => wanted.has(each)).length === wanted.size;
    if (hasAll && found.length < (best?.count ?? Infinity)) best = { selector, count: found.length };
  }
  return best?.selector;
}
