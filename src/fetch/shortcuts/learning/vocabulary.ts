/** The names that a site's scripts use. A script finds an element by its name, so one that none uses is ignored. Pure. */

const NAME = /[A-Za-z_][\w-]{0,80}/g;
/** A string that is a call's first argument, unless properties follow it, as they do where an element is being made. */
const SELECTOR =
  /(?<!createElement)\(\s{0,9}["'`]((?:[^"'`\n]|(?<==)["'][^"'`\n]{0,80}["']){1,200})["'`](?!,\s?(\{|null))/g;
const QUOTED = /(["'`])([\w+#-]{1,40})\1/g;
const ID_LOOKUP = /(?:ById\(\s{0,9}["'`]|["'`\s,>]#)([A-Za-z_][\w-]{0,80})/g;
/** An element's id is also a property of the window. */
const GLOBAL = /\bwindow\.([A-Za-z_]\w{0,80})/g;
const PATH = /["'`](\/[\w%./-]{1,200})["'`]/g;
const MAX_NAMES = 200_000;
const MAX_SCRIPTS = 5000;

const camelCase = (name: string): string => name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
const withoutSlash = (path: string): string => path.replace(/\/$/, '');
/** A match would keep the whole source in memory, so a new name is copied. */
const add = (names: Set<string>, name: string): unknown => names.has(name) || names.add(structuredClone(name));

export class Vocabulary {
  readonly #scripts = new Set<string>();
  readonly #names = new Set<string>();
  readonly #selectorNames = new Set<string>();
  readonly #quoted = new Set<string>();
  readonly #ids = new Set<string>();
  /** Some script could not be read, so any name may be in use. */
  #isPartial = false;

  /** `digest` and `source` are absent if the browser no longer has the script. */
  readFile(address: string, digest?: string, source?: string): void {
    this.#isPartial ||= source === undefined && !this.#scripts.has(address);
    this.#scripts.add(address);
    if (!digest || !source || !this.#read(digest, source)) return;
    for (const [, path = ''] of source.matchAll(PATH)) add(this.#names, withoutSlash(path));
  }

  /** Inline code often names the path of its own page, so its paths are not read. */
  readInline(digest: string, source: string): void {
    this.#read(digest, source);
  }

  /** False if there was nothing new to read. */
  #read(digest: string, source: string): boolean {
    this.#isPartial ||= this.#names.size > MAX_NAMES || this.#scripts.size > MAX_SCRIPTS;
    if (this.#isPartial || this.#scripts.has(digest)) return false;
    this.#scripts.add(digest);
    for (const name of source.match(NAME) ?? []) add(this.#names, name);
    for (const [, , word = ''] of source.matchAll(QUOTED)) add(this.#quoted, word);
    for (const [, id = ''] of source.matchAll(ID_LOOKUP)) add(this.#ids, id);
    for (const [, name = ''] of source.matchAll(GLOBAL)) add(this.#selectorNames, name);
    for (const [, selector = ''] of source.matchAll(SELECTOR))
      for (const name of selector.match(NAME) ?? []) add(this.#selectorNames, name);
    return true;
  }

  /** Whether a script plainly asks for the element with this id. */
  looksUp(id: string): boolean {
    return this.#ids.has(id);
  }

  /** Whether a script has this value as a string of its own, as it must to compare with it. */
  quotes(value: string): boolean {
    return this.#quoted.has(value);
  }

  /** For a class, an id or a `data-` attribute. `note-17` is also in use if a script builds names on `note-`. */
  uses(name: string): boolean {
    if (this.#isPartial || this.#names.has(name)) return true;
    if (name.startsWith('data-') && this.#names.has(camelCase(name.slice('data-'.length)))) return true;
    const parts = name.match(NAME) ?? [];
    if (parts[0] !== name) return parts.every((part) => this.#names.has(part));
    const stem = /^.*[-_]|^\D+(?=\d+$)/.exec(name)?.[0];
    return stem !== undefined && stem !== 'data-' && this.#names.has(stem);
  }

  /** For tags and standard attributes, whose names are common words in any script. */
  selects(name: string): boolean {
    return this.#isPartial || this.#selectorNames.has(name);
  }

  /** Whether a script could single out this very value, as one that draws diagrams does the name of their language. */
  singlesOut(value: string): boolean {
    return this.selects(value) || this.quotes(value);
  }

  namesPath(path: string): boolean {
    return this.#names.has(withoutSlash(path));
  }
}
