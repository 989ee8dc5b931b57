/** Recognises a hash address that only points into a page which has been explored, so that it is not explored again. */
import { LRUCache } from 'lru-cache';
import type { PageCapture } from '../../model.js';
import { withoutFragment } from '../../urls/normalise.js';
import type { Control } from '../page/agent/explore/controls.js';
import { isPanel } from './groups.js';

export interface ExploredPage {
  readonly url: string;
  readonly first: readonly string[];
  readonly all: ReadonlySet<string>;
  /** The names of the controls that no further view of it need press. */
  readonly spent: Set<string>;
}

/** The text of the explored pages that are remembered. */
const MAX_CHARS = 5_000_000;

const nameOf = ({ kind, label, place }: Control): string => `${kind} ${label} ${place}`;

const linesOf = ({ content }: PageCapture): string[] => content.text.split('\n');

/** The page shows nothing that the explored one did not. */
export const addsNothingTo = ({ all }: ExploredPage, page: PageCapture): boolean =>
  linesOf(page).every((line) => all.has(line));

/** The controls of one visit. The views of a page that was cut short share out the panels that it left closed. */
export class ViewControls {
  readonly #spent: Set<string>;
  readonly #met = new Map<string, Control>();

  constructor(private readonly whole?: ExploredPage) {
    this.#spent = whole?.spent ?? new Set();
  }

  /** Notes a control, and tells whether it is this visit's to press. */
  meet(control: Control): boolean {
    const name = nameOf(control);
    const isSpent = this.whole?.spent.has(name) && !control.inMenu;
    this.#met.set(name, control);
    if (control.isOn) this.#spent.add(name);
    return !isSpent;
  }

  notePressed(controls: readonly Control[]): void {
    for (const control of controls) this.#spent.add(nameOf(control));
  }

  /** All that it has met, but for the panels that it had no time for. */
  spentAfter({ cutShort }: PageCapture): Set<string> {
    for (const [name, control] of this.#met) if (!cutShort || !isPanel(control)) this.#spent.add(name);
    return this.#spent;
  }
}

export class Views {
  readonly #byDocument = new LRUCache<string, ExploredPage>({ maxSize: MAX_CHARS });

  /** `explored` is `page` with what exploring added. */
  note(page: PageCapture, explored: PageCapture, controls: ViewControls): void {
    const document = withoutFragment(page.url);
    const spent = controls.spentAfter(explored);
    if (explored.content.text === page.content.text || this.#byDocument.has(document)) return;
    const whole = { url: page.url, first: linesOf(page), all: new Set(linesOf(explored)), spent };
    this.#byDocument.set(document, whole, { size: explored.content.text.length + 1 });
  }

  /** The explored page that this one is a view of: it shows all that that one showed at first. */
  wholeOf(page: PageCapture): ExploredPage | undefined {
    const whole = page.url.includes('#') ? this.#byDocument.get(withoutFragment(page.url)) : undefined;
    if (!whole || whole.url === page.url) return undefined;
    const lines = new Set(linesOf(page));
    return whole.first.every((line) => lines.has(line)) ? whole : undefined;
  }
}
