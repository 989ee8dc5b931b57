/** Speculation rules make the browser fetch pages past the gate, so they are taken out before it acts on them. */
export function refuseSpeculation(): void {
  const { scripts } = document;
  new MutationObserver(() => {
    for (const script of [...scripts]) if (script.type.toLowerCase() === 'speculationrules') script.remove();
  }).observe(document, { childList: true, subtree: true });
}
