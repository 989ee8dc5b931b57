/**
 * Keeps in sight what a page shows only while it is scrolled to. Styles are held by animations, which leave the
 * document as it is.
 */

const HELD_STYLES = [
  'opacity',
  'visibility',
  'transform',
  'translate',
  'scale',
  'rotate',
  'filter',
  'clipPath',
] as const;

interface Faint {
  readonly element: Element;
  /** From the top of the document. */
  readonly top: number;
  clearest: number;
  styles?: Keyframe;
}

function opacityOf(element: Element): number {
  const { visibility, opacity } = getComputedStyle(element);
  return visibility === 'visible' ? Number(opacity) : 0;
}

function stylesOf(element: Element): Keyframe {
  const style = getComputedStyle(element);
  return Object.fromEntries(HELD_STYLES.map((name) => [name, style[name]]));
}

export class ScrollEffects {
  readonly #held: Animation[] = [];
  readonly #cancelled: Animation[] = [];
  readonly #faint: Faint[];

  constructor(elements: readonly Element[]) {
    const skipped = elements.filter((element) => getComputedStyle(element).contentVisibility === 'auto');
    for (const element of skipped) this.#hold(element, { contentVisibility: 'visible' });
    this.#faint = elements
      .filter((element) => opacityOf(element) < 1 && element.getClientRects().length)
      .map((element) => ({
        element,
        top: element.getBoundingClientRect().top + scrollY,
        clearest: opacityOf(element),
      }));
  }

  get hasAny(): boolean {
    return this.#faint.length > 0;
  }

  /** Notes what has come into sight. True if something has, so that it may still be fading in. */
  look(): boolean {
    let hasRisen = false;
    for (const faint of this.#faint) {
      const { element } = faint;
      const { top, bottom } = element.getBoundingClientRect();
      // What stays with the window, as a "back to top" button does, has no place in a picture of the whole page.
      if (bottom < 0 || top > innerHeight || Math.abs(top + scrollY - faint.top) > innerHeight / 3) continue;
      for (const animation of element.getAnimations()) {
        const { endTime } = animation.effect?.getComputedTiming() ?? {};
        if (animation.playState === 'running' && Number.isFinite(endTime)) animation.finish();
      }
      if (opacityOf(element) <= faint.clearest) continue;
      faint.clearest = opacityOf(element);
      faint.styles = stylesOf(element);
      hasRisen = true;
    }
    return hasRisen;
  }

  /** Shows each element as it was at its clearest. */
  holdClearest(): void {
    for (const { element, styles, clearest } of this.#faint) {
      if (!styles) continue;
      const own = element.getAnimations();
      // It may have gone on fading in after the window had passed.
      this.#hold(element, opacityOf(element) > clearest ? stylesOf(element) : styles);
      for (const animation of own) {
        if (animation instanceof CSSTransition) animation.finish();
        // The compositor would go on drawing one that follows the scroll position.
        else if (animation.timeline !== document.timeline && this.#cancelled.push(animation)) animation.cancel();
      }
    }
  }

  release(): void {
    for (const animation of this.#held) animation.cancel();
    for (const animation of this.#cancelled) animation.play();
  }

  #hold(element: Element, styles: Keyframe): void {
    this.#held.push(element.animate([styles, styles], { fill: 'forwards' }));
  }
}
