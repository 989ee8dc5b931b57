/** Notes what the page listens for, and where: only that tells a control from plain text. */
import { HANDLER_KINDS, LISTENED, type ListenerKind } from '../channel.js';
import { wrap } from './wrap.js';

const LISTENER_KINDS = new Map<string, ListenerKind>([
  ...Object.entries(HANDLER_KINDS),
  ['mouseup', 'press'],
  ['pointerdown', 'press'],
  ['pointerup', 'press'],
  ['pointerenter', 'hover'],
  ['input', 'change'],
  ['scrollend', 'scroll'],
  ['popstate', 'route'],
  ['hashchange', 'route'],
]);
/** The `on…` properties that are watched on every element. */
const ELEMENT_HANDLERS = Object.keys(HANDLER_KINDS);

const { CustomEvent: NativeEvent, WeakRef: NativeRef } = globalThis;
const { dispatchEvent: dispatch } = EventTarget.prototype;
const onPage = new Set<ListenerKind>();
const anywhere = new Set<ListenerKind>();
const listened = new WeakMap<object, Set<ListenerKind>>();
/** An element that is in no document yet stays here until it is, or is collected. */
const unannounced = new Set<WeakRef<Element>>();

function note(target: object | undefined, kind: ListenerKind | undefined): void {
  if (!kind) return;
  anywhere.add(kind);
  if (!target || target === window || target === document) onPage.add(kind);
  const element = target instanceof ShadowRoot ? target.host : target;
  if (!(element instanceof Element) || listened.get(element)?.has(kind)) return;
  listened.set(element, (listened.get(element) ?? new Set<ListenerKind>()).add(kind));
  unannounced.add(new NativeRef(element));
}

function noteHandlers(target: object, types: Iterable<string>): void {
  for (const type of types)
    if ((target as Record<string, unknown>)[`on${type}`]) note(target, LISTENER_KINDS.get(type));
}

export function listeners(): { onPage: ListenerKind[]; anywhere: ListenerKind[] } {
  noteHandlers(window, LISTENER_KINDS.keys());
  noteHandlers(document, ELEMENT_HANDLERS);
  return { onPage: [...onPage], anywhere: [...anywhere] };
}

export function announce(): void {
  const sent = new Set<Element>();
  unannounced.forEach((reference) => {
    const element = reference.deref();
    if (element && !element.isConnected) return;
    unannounced.delete(reference);
    if (!element || sent.has(element)) return;
    sent.add(element);
    const detail = [...(listened.get(element) ?? [])].join();
    dispatch.call(element, new NativeEvent(LISTENED, { composed: true, detail }));
  });
}

function watchHandler(prototype: object, type: string): void {
  const descriptor = Object.getOwnPropertyDescriptor(prototype, `on${type}`) as PropertyDescriptor;
  wrap(descriptor, 'set', (call, args, element) => {
    if (args[0]) note(element, LISTENER_KINDS.get(type));
    return call(...args);
  });
  Object.defineProperty(prototype, `on${type}`, descriptor);
}

export function watchListeners(): void {
  // What is in a new shadow root is no mutation of the document.
  wrap(Element.prototype, 'attachShadow', (call, args, host) => {
    unannounced.add(new NativeRef(host));
    return call(...args);
  });
  for (const { prototype } of [HTMLElement, SVGElement])
    for (const type of ELEMENT_HANDLERS) watchHandler(prototype, type);
  wrap(EventTarget.prototype, 'addEventListener', (call, args, target) => {
    note(target, LISTENER_KINDS.get(args[0]));
    return call(...args);
  });
  wrap(IntersectionObserver.prototype, 'observe', (call, args) => {
    const result = call(...args);
    note(args[0], 'intersection');
    return result;
  });
}
