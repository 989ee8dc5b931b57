/** The names that a page's scripts use. A script finds an element by its name, so one that none uses is ignored. Pure. */

const NAME = /[A-Za-z_][\w-]{0,80}/g;
/** A string that is a call's first argument, unless properties follow it, as they do where an element is being made. */
const SELECTOR =
  /(?<!createElement)\(\s{0,9}["'`]((?:[^"'`\n]|(?<==)["'][^"'`\n]{0,80}["']){1,200})["'`](?!,\s?(\{|null))/g;
const QUOTED = /(["'`])([\w+#-]{1,40})\1/g;
const ID_LOOKUP = /(?:ById\(\s{0,9}["'`]|["'`\s,>]#)([A-Za-z_][\w-]{0,80})/g;
/** An element's id is also a property of the window. */
const GLOBAL = /\bwindow\.([A-Za-z_]\w{0,80})/g;
const PATH = /["'`](\/[\w%./-]{1,200})["'`]/g;
const MAX_NAMES = 500_000;
const MAX_SCRIPTS = 5000;

const camelCase = (name: string): string => name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
const withoutSlash = (path: string): string => path.replace(/\/$/, '');
/** A match would keep the whole source in memory, so a new name is copied. */
const add = (names: Set<string>, name: string): unknown => names.has(name) || names.add(structuredClone(name));

/** The names in one script file, or in all of a template's inline code. */
export type ScriptNames = Readonly<Record<'all' | 'selected' | 'quoted' | 'ids', Set<string>>>;

const noNames = (): ScriptNames => ({ all: new Set(), selected: new Set(), quoted: new Set(), ids: new Set() });

function readInto(names: ScriptNames, source: string): ScriptNames {
  for (const name of source.match(NAME) ?? []) add(names.all, name);
  for (const [, , word = ''] of source.matchAll(QUOTED)) add(names.quoted, word);
  for (const [, id = ''] of source.matchAll(ID_LOOKUP)) add(names.ids, id);
  for (const [, name = ''] of source.matchAll(GLOBAL)) add(names.selected, name);
  for (const [, selector = ''] of source.matchAll(SELECTOR))
    for (const name of selector.match(NAME) ?? []) add(names.selected, name);
  return names;
}

/** Inline code often names the path of its own page, so only a file's paths are read. */
export function namesInFile(source: string): ScriptNames {
  const names = readInto(noNames(), source);
  for (const [, path = ''] of source.matchAll(PATH)) add(names.all, withoutSlash(path));
  return names;
}

/** What a vocabulary holds, in a form that can be sent to a thread. */
export interface VocabularyData {
  readonly parts: ScriptNames[];
  /** Some script could not be read, so any name may be in use. */
  isPartial: boolean;
}

/** Of the pages that load the same scripts. A search page's index so costs no other page its shortcut. */
export class Vocabulary {
  readonly #scripts = new Set<string>();
  #size = 0;

  constructor(readonly data: VocabularyData = { parts: [noNames()], isPartial: false }) {}

  /** `digest` and `read` are absent if the browser no longer has the script. */
  addFile(address: string, digest?: string, read?: () => ScriptNames): void {
    this.data.isPartial ||= !read && !this.#scripts.has(address);
    this.#scripts.add(address);
    if (!digest || !read || !this.#isNew(digest)) return;
    const names = read();
    this.data.parts.push(names);
    this.#size += names.all.size;
  }

  addInline(digest: string, source: string): void {
    if (this.#isNew(digest)) readInto(this.data.parts[0] as ScriptNames, source);
  }

  #isNew(digest: string): boolean {
    const size = this.#size + (this.data.parts[0]?.all.size ?? 0);
    this.data.isPartial ||= size > MAX_NAMES || this.#scripts.size > MAX_SCRIPTS;
    return !this.data.isPartial && this.#scripts.size < this.#scripts.add(digest).size;
  }

  #has(kind: keyof ScriptNames, name: string): boolean {
    return this.data.parts.some((names) => names[kind].has(name));
  }

  /** Whether a script plainly asks for the element with this id. */
  looksUp(id: string): boolean {
    return this.#has('ids', id);
  }

  /** Whether a script has this value as a string of its own, as it must to compare with it. */
  quotes(value: string): boolean {
    return this.#has('quoted', value);
  }

  /** For a class, an id or a `data-` attribute. `note-17` is also in use if a script builds names on `note-`. */
  uses(name: string): boolean {
    if (this.data.isPartial || this.#has('all', name)) return true;
    if (name.startsWith('data-') && this.#has('all', camelCase(name.slice('data-'.length)))) return true;
    const parts = name.match(NAME) ?? [];
    if (parts[0] !== name) return parts.every((part) => this.#has('all', part));
    const stem = /^.*[-_]|^\D+(?=\d+$)/.exec(name)?.[0];
    return stem !== undefined && stem !== 'data-' && this.#has('all', stem);
  }

  /** For tags and standard attributes, whose names are common words in any script. */
  selects(name: string): boolean {
    return this.data.isPartial || this.#has('selected', name);
  }

  /** Whether a script could single out this very value, as one that draws diagrams does the name of their language. */
  singlesOut(value: string): boolean {
    return this.selects(value) || this.quotes(value);
  }

  namesPath(path: string): boolean {
    return this.#has('all', withoutSlash(path));
  }
}
