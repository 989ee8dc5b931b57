/** How finished a page looks. */

const PLACEHOLDER =
  /^\s*((loading|fetching)( \w+){0,2}|please wait|(正在)?(加载|載入|加載)中?|请稍[候等]|読み込み中|로딩 ?중|laden|lädt|chargement|cargando|загрузка)\s*(\.{2,3}|…+)\s*$|^\s*(loading|加载中|正在加载)\s*$/i;
const BUSY = '[aria-busy="true"], [class*="spinner" i], [class*="skeleton" i]';
const MEDIA = 'img, svg, canvas, video, embed, object, iframe, frame, input';
const UNSEEN = /^(SCRIPT|STYLE|NOSCRIPT|TEMPLATE)$/;

const isShown = (element: Element): boolean =>
  element.checkVisibility({ visibilityProperty: true, opacityProperty: true });

/** Grows when the page gains text or links. A ticking clock leaves it the same. */
export const sizeOfPage = (): number => (document.documentElement?.textContent?.length ?? 0) + document.links.length;

export function loadingState(): { isEmpty: boolean; isUnfinished: boolean } {
  let hasText = false;
  let isWaiting = false;
  const roots: Node[] = document.body ? [document.body] : [];
  for (const root of roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node && !(isWaiting && hasText); node = walker.nextNode()) {
      if (node instanceof Element && node.shadowRoot) roots.push(node.shadowRoot);
      if (!(node instanceof Text) || (hasText && node.length > 80)) continue;
      const parent = node.parentElement;
      if (UNSEEN.test(parent?.tagName ?? '') || !node.data.trim()) continue;
      // In a link, a heading or code, the word is the page's subject.
      const isPlaceholder = PLACEHOLDER.test(node.data) && !parent?.closest('a, code, pre, h2, h3, h4, option');
      if (isPlaceholder) isWaiting ||= !parent || isShown(parent);
      else hasText = true;
    }
  }
  const isEmpty = !hasText && (isWaiting || !document.querySelector(MEDIA));
  return {
    isEmpty,
    isUnfinished: isEmpty || isWaiting || [...document.querySelectorAll(BUSY)].slice(0, 20).some(isShown),
  };
}
