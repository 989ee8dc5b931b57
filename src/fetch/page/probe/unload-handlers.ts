import { wrap } from './wrap.js';

/** Keeps a page from holding up, or writing into, the visit that follows it in the same tab. */
export function disableUnloadHandlers(): void {
  wrap(EventTarget.prototype, 'addEventListener', (call, args) => {
    const isFarewell = args[0] === 'beforeunload' || args[0] === 'unload' || args[0] === 'pagehide';
    return isFarewell ? undefined : call(...args);
  });
  wrap(window, 'print', () => undefined);
  wrap(window, 'close', () => undefined);
}
