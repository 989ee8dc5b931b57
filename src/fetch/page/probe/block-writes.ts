/** While a page is explored, a click on a language switch or a sign-out must not change the pages that follow. */
import { wrap } from './wrap.js';

let isSealed = false;
let isFitted = false;

function mute(owner: object | undefined, names: readonly string[], result?: unknown): void {
  for (const name of names) wrap(owner, name, (call, args) => (isSealed ? result : call(...args)));
}

function fitMutes(): void {
  mute(Storage.prototype, ['setItem', 'removeItem', 'clear']);
  mute(
    (globalThis as { CookieStore?: { prototype: object } }).CookieStore?.prototype,
    ['set', 'delete'],
    Promise.resolve(),
  );
  mute(IDBFactory.prototype, ['deleteDatabase'], {});
  mute(History.prototype, ['back', 'forward', 'go']);
  mute(Navigator.prototype, ['sendBeacon'], true);
  mute(WebSocket.prototype, ['send']);
  const cookie = Object.getOwnPropertyDescriptor(Document.prototype, 'cookie');
  Object.defineProperty(Document.prototype, 'cookie', {
    set(value: string): void {
      if (!isSealed) cookie?.set?.call(this, value);
    },
  });
}

export function seal(wanted: boolean): void {
  isSealed = wanted;
  if (!isFitted) fitMutes();
  isFitted = true;
}
