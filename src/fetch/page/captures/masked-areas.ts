/** Finds the areas of a screenshot that a recrawl is not to compare: those the user names, and those that never rest. */
import { rootsOf } from './stillness.js';

type Area = [left: number, top: number, width: number, height: number];

/** A page answers a screenshot's change of size once or twice. What changes more often is being animated. */
const CHANGES_OF_AN_ANIMATION = 3;
const THUMBNAIL_PX = 64;

/** Empty for a canvas that another origin has drawn on, or that has no size. */
function thumbnailOf(source: HTMLCanvasElement): string {
  const canvas = Object.assign(document.createElement('canvas'), { width: THUMBNAIL_PX, height: THUMBNAIL_PX });
  try {
    canvas.getContext('2d')?.drawImage(source, 0, 0, THUMBNAIL_PX, THUMBNAIL_PX);
    return canvas.toDataURL();
  } catch {
    return '';
  }
}

/** Made before a screenshot, and ended after it. */
export class MaskedAreas {
  readonly #changes = new Map<Element, number>();
  /** Where each element has been while it changed. */
  readonly #places = new Map<Element, DOMRect[]>();
  readonly #drawings: Map<HTMLCanvasElement, string>;
  readonly #named: DOMRect[];
  readonly #observer = new MutationObserver((records) => this.#note(records));

  constructor(elements: readonly Element[], selectors: readonly string[]) {
    const watched = { subtree: true, attributes: true, childList: true, characterData: true };
    for (const root of rootsOf(elements)) this.#observer.observe(root, watched);
    const canvases = elements.filter((element) => element instanceof HTMLCanvasElement);
    this.#drawings = new Map(canvases.map((canvas) => [canvas, thumbnailOf(canvas)]));
    // A selector that only Node's engine knows matches nothing here.
    const named = ['video', 'marquee', ...selectors.filter((each) => CSS.supports(`selector(:is(${each}))`))].join();
    this.#named = elements.filter((element) => element.matches(named)).map((each) => each.getBoundingClientRect());
  }

  /** In the pixels of a picture of the whole page, or of the window. */
  end(isWholePage: boolean): Area[] {
    this.#observer.disconnect();
    const animated = [...this.#changes].flatMap(([element, changes]) =>
      changes >= CHANGES_OF_AN_ANIMATION ? (this.#places.get(element) ?? []) : [],
    );
    const redrawn = [...this.#drawings].flatMap(([canvas, before]) =>
      thumbnailOf(canvas) === before ? [] : canvas.getBoundingClientRect(),
    );
    // A script that keeps touching the page's frame does not make all within it an animation.
    const small = animated.filter(({ width, height }) => width * height < (innerWidth * innerHeight) / 2);
    const [x, y] = isWholePage ? [scrollX, scrollY] : [0, 0];
    const scale = devicePixelRatio * (isWholePage ? 1 : (visualViewport?.scale ?? 1));
    return [...this.#named, ...redrawn, ...small]
      .filter(({ width, height }) => width && height)
      .map(({ left, top, width, height }) => [
        Math.floor((left + x) * scale) - 1,
        Math.floor((top + y) * scale) - 1,
        Math.ceil(width * scale) + 3,
        Math.ceil(height * scale) + 3,
      ]);
  }

  #note(records: readonly MutationRecord[]): void {
    const targets = records.flatMap(({ target }) =>
      target instanceof Element ? target : (target.parentElement ?? []),
    );
    for (const element of new Set(targets)) {
      this.#changes.set(element, (this.#changes.get(element) ?? 0) + 1);
      const places = this.#places.get(element) ?? [];
      const place = element.getBoundingClientRect();
      if (JSON.stringify(place) !== JSON.stringify(places.at(-1))) this.#places.set(element, [...places, place]);
    }
  }
}
