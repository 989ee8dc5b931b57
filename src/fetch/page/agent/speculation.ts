/** Speculation rules fetch pages past the request interceptor, so they are removed before the browser acts on them. */
export function refuseSpeculation(): void {
  const { scripts } = document;
  new MutationObserver(() => {
    for (const script of [...scripts]) if (script.type.toLowerCase() === 'speculationrules') script.remove();
  }).observe(document, { childList: true, subtree: true });
}
