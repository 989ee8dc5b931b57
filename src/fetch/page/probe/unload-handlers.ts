import { wrap } from './wrap.js';

/** Keeps a page from delaying, or writing into, the visit that follows it in the same tab. */
export function disableUnloadHandlers(): void {
  wrap(EventTarget.prototype, 'addEventListener', (call, args) => {
    const isUnload = args[0] === 'beforeunload' || args[0] === 'unload' || args[0] === 'pagehide';
    return isUnload ? undefined : call(...args);
  });
  wrap(window, 'print', () => undefined);
  wrap(window, 'close', () => undefined);
}
