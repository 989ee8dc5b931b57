/** The marks in a server's HTML by which a script could tell one page from another. Pure. */
import { hash } from 'node:crypto';
import { type Element, isTag } from 'domhandler';
import { textContent } from 'domutils';

export interface Features {
  /** Alike for pages that run the same scripts. Empty for a page that runs none. */
  readonly template: string;
  /** Each is `slot\nvalue`. A slot whose name starts with `*` may prove to take any value, as a page's number does. */
  readonly marks: ReadonlySet<string>;
  readonly hasFrames: boolean;
}

const LITERAL = /"(?:[^"\\\n]|\\.){1,100000}"|'(?:[^'\\\n]|\\.){1,100000}'|\d+/g;
const MOST_LITERALS = 100;
const RUNS = /^(|module|(text|application)\/(x-)?(java|ecma)script)$/i;
const BOXES = /^(div|section|main|aside|article|nav|ul|ol|tbody|table|span|p|select|canvas)$|-/;
/** Their classes often name the page, its author or its tags. */
const NAMED_FOR_THE_PAGE = /^(html|body|article)$/;
const PLACEHOLDER_CHARS = 40;

const plain = (text: string): string => text.replace(/\d+/g, '0').slice(0, 100);
const digest = (text: string): string => hash('sha1', text, 'base64');
export const slotOf = (mark: string): string => mark.slice(0, mark.indexOf('\n'));

/** Code is its shape, without its strings and numbers, and each of those in its place. Gives the shape. */
function markCode(code: string, marks: Set<string>): string {
  const literals: string[] = [];
  const shape = digest(code.replace(LITERAL, (literal) => (literals.push(literal) ? '_' : '')));
  marks.add(`code\n${shape}`);
  for (const [index, literal] of literals.slice(0, MOST_LITERALS).entries())
    marks.add(`*${shape} ${index}\n${digest(literal)}`);
  return shape;
}

/** What a script would find a box by. An empty span with only an id is a place to link to, and has no such name. */
function nameOf({ name, attribs }: Element): string | undefined {
  const isName = (key: string): boolean =>
    key === 'class' || key.startsWith('data-') || (key === 'id' && name !== 'span');
  const names = BOXES.test(name) ? Object.entries(attribs).filter(([key]) => isName(key)) : [];
  return names.length ? `mount\n${name} ${names.map(([key, value]) => `${key}=${plain(value)}`).join(' ')}` : undefined;
}

/** A named box with nothing in it, or only a few words such as "Loading", is where a script would draw. */
function mountOf(element: Element): string | undefined {
  const room = element.name === 'span' || element.name === 'p' ? 0 : PLACEHOLDER_CHARS;
  const isBare =
    BOXES.test(element.name) && !element.children.some(isTag) && textContent(element).trim().length <= room;
  return isBare ? nameOf(element) : undefined;
}

/** The mounts that scripts have drawn text in. */
export function filledMounts(raw: readonly Element[], rendered: readonly Element[]): string[] {
  const wordy = (elements: readonly Element[]): Set<string | undefined> => {
    const namesakes = elements.filter((element) => mounts.has(nameOf(element) ?? ''));
    return new Set(namesakes.filter((element) => !mountOf(element) && textContent(element).trim()).map(nameOf));
  };
  const mounts = new Set(raw.flatMap((element) => mountOf(element) ?? []));
  const [before, after] = [wordy(raw), wordy(rendered)];
  return [...mounts].filter((name) => after.has(name) && !before.has(name));
}

export function featuresOf(elements: readonly Element[]): Features {
  const marks = new Set<string>();
  const scripts = new Set<string>();
  let hasHandlers = false;
  for (const element of elements) {
    const { name, attribs } = element;
    if (name === 'script' && RUNS.test(attribs.type ?? '')) {
      const [path = '', query = ''] = attribs.src?.split('?') ?? [];
      // A relative address is the same file from whatever depth it is written.
      const file = path.replace(/^(\.\.?\/)+/, '');
      scripts.add(file || markCode(textContent(element), marks));
      if (file) marks.add(`*${file}\n${query}`);
      continue;
    }
    marks.add(mountOf(element) ?? `tag\n${name}`);
    const isScriptLink = name === 'a' && /^\s*(#?$|javascript:)/i.test(attribs.href ?? 'none');
    if (name === 'button' || isScriptLink || attribs.role === 'button' || attribs.role === 'tab')
      marks.add(`control\n${plain(textContent(element).trim())}`);
    hasHandlers ||= isScriptLink && /:/.test(attribs.href ?? '');
    for (const [key, value] of Object.entries(attribs)) {
      marks.add(`attribute\n${key}`);
      if (key === 'class') {
        const slot = NAMED_FOR_THE_PAGE.test(name) ? `*class ${name}` : 'class';
        for (const each of value.split(/\s+/)) marks.add(`${slot}\n${plain(each)}`);
      } else if (key === 'id' || key.startsWith('data-')) marks.add(`*${key} ${name}\n${plain(value)}`);
      else if (/^on[a-z]+$/.test(key)) hasHandlers = Boolean(markCode(value, marks));
    }
  }
  return {
    template: scripts.size || hasHandlers ? digest([...scripts].sort().join()) : '',
    marks,
    hasFrames: elements.some(({ name }) => /^(i?frame|object|embed)$/.test(name)),
  };
}
