/** Notes what the page listens for, and where: only that tells a control from plain text. */
import { LISTENED, type ListenerKind } from '../channel.js';
import { shadowRootOf } from './shadow-roots.js';
import { wrap } from './wrap.js';

const LISTENER_KINDS = new Map<string, ListenerKind>([
  ['click', 'press'],
  ['mousedown', 'press'],
  ['mouseup', 'press'],
  ['pointerdown', 'press'],
  ['pointerup', 'press'],
  ['mouseover', 'hover'],
  ['mouseenter', 'hover'],
  ['pointerenter', 'hover'],
  ['change', 'change'],
  ['input', 'change'],
  ['toggle', 'toggle'],
  ['scroll', 'scroll'],
  ['scrollend', 'scroll'],
  ['popstate', 'route'],
  ['hashchange', 'route'],
]);
/** The `on…` properties that are looked at on every element. Each costs a read, so rare ones are left out. */
const ELEMENT_HANDLERS = ['click', 'mousedown', 'mouseover', 'mouseenter', 'change', 'toggle', 'scroll'];

const { CustomEvent: NativeEvent } = globalThis;
const { dispatchEvent: dispatch } = EventTarget.prototype;
const onPage = new Set<ListenerKind>();
const anywhere = new Set<ListenerKind>();
const listened = new WeakMap<object, Set<ListenerKind>>();
const announced = new WeakMap<object, number>();

function note(target: object | undefined, kind: ListenerKind | undefined): void {
  if (!kind) return;
  anywhere.add(kind);
  if (!target || target === window || target === document) onPage.add(kind);
  else {
    const holder = target instanceof ShadowRoot ? target.host : target;
    listened.set(holder, (listened.get(holder) ?? new Set<ListenerKind>()).add(kind));
  }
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

export function announce(root: ParentNode = document): void {
  root.querySelectorAll('*').forEach((element) => {
    noteHandlers(element, ELEMENT_HANDLERS);
    const all = listened.get(element);
    if (all && all.size !== announced.get(element)) {
      announced.set(element, all.size);
      dispatch.call(element, new NativeEvent(LISTENED, { composed: true, detail: [...all].join() }));
    }
    const shadow = shadowRootOf(element);
    if (shadow) announce(shadow);
  });
}

export function watchListeners(): void {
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
