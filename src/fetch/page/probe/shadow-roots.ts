import { wrap } from './wrap.js';

const rootOf = Object.getOwnPropertyDescriptor(Element.prototype, 'shadowRoot')?.get;

const shadowRootOf = (element: Element): ShadowRoot | null => rootOf?.call(element);

/** Makes closed shadow roots open to the agent, while they still look closed to the page. */
export function openShadowRoots(): void {
  const masked = new WeakSet<ShadowRoot>();
  Object.defineProperty(Element.prototype, 'shadowRoot', {
    get(this: Element): ShadowRoot | null {
      const root = shadowRootOf(this);
      return root && masked.has(root) ? null : root;
    },
  });
  wrap(Element.prototype, 'attachShadow', (call, [init]) => {
    if (init?.mode !== 'closed') return call(init);
    const root = call({ ...init, mode: 'open' }) as ShadowRoot;
    masked.add(root);
    return Object.defineProperty(root, 'mode', { value: 'closed' });
  });
}
