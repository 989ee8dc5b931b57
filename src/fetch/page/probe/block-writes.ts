/** While a page is explored, a click on a language switch or a sign-out must not change the pages that follow. */
import { wrap } from './wrap.js';

let isBlocked = false;
let isInstalled = false;
let hasTriedToStore = false;

function block(owner: object | undefined, names: readonly string[], result?: unknown): void {
  for (const name of names) wrap(owner, name, (call, args) => (isBlocked ? result : call(...args)));
}

function install(): void {
  block(Storage.prototype, ['removeItem', 'clear']);
  wrap(Storage.prototype, 'setItem', (call, args) => {
    hasTriedToStore ||= isBlocked;
    return isBlocked ? undefined : call(...args);
  });
  block(
    (globalThis as { CookieStore?: { prototype: object } }).CookieStore?.prototype,
    ['set', 'delete'],
    Promise.resolve(),
  );
  block(IDBFactory.prototype, ['deleteDatabase'], {});
  block(History.prototype, ['back', 'forward', 'go']);
  block(Navigator.prototype, ['sendBeacon'], true);
  block(WebSocket.prototype, ['send']);
  block(BroadcastChannel.prototype, ['postMessage']);
  const cookie = Object.getOwnPropertyDescriptor(Document.prototype, 'cookie');
  Object.defineProperty(Document.prototype, 'cookie', {
    set(value: string): void {
      if (!isBlocked) cookie?.set?.call(this, value);
    },
  });
}

export function blockWrites(wanted: boolean): void {
  isBlocked = wanted;
  if (!isInstalled) install();
  isInstalled = true;
}

/** Whether the page has tried to write to web storage since the last call. */
export function takeTriedToStore(): boolean {
  const hasTried = hasTriedToStore;
  hasTriedToStore = false;
  return hasTried;
}
