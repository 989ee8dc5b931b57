/** Holds a page still, so that two pictures of it differ only if the page does. */

/** Each gets a rule of its own, since a browser drops a list that has one which it does not know. */
const MAY_TRANSITION = [
  '*',
  '::before',
  '::after',
  '::placeholder',
  '::marker',
  '::backdrop',
  '::file-selector-button',
  '::details-content',
];

export const rootsOf = (elements: readonly Element[]): (Document | ShadowRoot)[] => [
  document,
  ...elements.flatMap(({ shadowRoot }) => shadowRoot ?? []),
];

/** Gives the function that lets it move again. */
export function holdStill(elements: readonly Element[]): () => void {
  const undos: (() => void)[] = [];
  const roots = rootsOf(elements);
  for (const animation of roots.flatMap((root) => root.getAnimations())) {
    if (animation.playState !== 'running' || animation.timeline !== document.timeline) continue;
    if (animation.playbackRate && Number.isFinite(animation.effect?.getComputedTiming().endTime)) animation.finish();
    else {
      animation.pause();
      animation.currentTime = 0;
      undos.push(() => animation.play());
    }
  }
  const noCaret = { caretColor: 'transparent' };
  for (const focused of roots.flatMap(({ activeElement }) => activeElement ?? [])) {
    if (!focused.matches(':read-write')) continue;
    const hiding = focused.animate([noCaret, noCaret], { fill: 'forwards' });
    undos.push(() => hiding.cancel());
  }
  return () => {
    for (const undo of undos) undo();
  };
}

/**
 * Chromium shrinks the window for a moment to take a picture of a whole page, which would start the transitions between
 * the page's layouts. Gives the function that allows them again.
 */
export function withoutTransitions(elements: readonly Element[]): () => void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(MAY_TRANSITION.map((selector) => `${selector} { transition: none !important }`).join(''));
  const roots = rootsOf(elements);
  for (const root of roots) root.adoptedStyleSheets.push(sheet);
  return () => {
    for (const root of roots) root.adoptedStyleSheets = root.adoptedStyleSheets.filter((each) => each !== sheet);
  };
}
