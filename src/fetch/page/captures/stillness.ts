/** Holds a page still, so that two pictures of it differ only if the page does. */

/** Gives the function that lets it move again. */
export function holdStill(elements: readonly Element[]): () => void {
  const undos: (() => void)[] = [];
  const roots = [document, ...elements.flatMap(({ shadowRoot }) => shadowRoot ?? [])];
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
