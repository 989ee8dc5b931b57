const { addEventListener: addListener } = EventTarget.prototype;
const { apply, construct } = Reflect;

// biome-ignore lint/suspicious/noExplicitAny: the wrappers stand in for built-ins of every signature.
export type Arguments = any[];

/** Adds a listener unseen by the wrappers, the probe's and the page's alike. */
export function listen(
  target: EventTarget,
  type: string,
  listener: (event: Event) => void,
  options?: AddEventListenerOptions,
): void {
  addListener.call(target, type, listener, options);
}

/** Puts `around` in the place of a method. A proxy keeps its name, its length and its look of being native. */
export function wrap<Self>(
  owner: Self | undefined,
  name: string,
  around: (call: (...args: Arguments) => unknown, args: Arguments, self: Self) => unknown,
): void {
  const methods = owner as Record<string, () => unknown> | undefined;
  const original = methods?.[name];
  if (!methods || !original) return;
  methods[name] = new Proxy(original, {
    apply: (target, self, args) => around((...given) => apply(target, self, given), args, self),
  });
}

/** Calls `made` with each new instance of a global class. */
export function afterNew<Instance>(name: string, made: (instance: Instance) => void): void {
  const classes = globalThis as unknown as Record<string, new () => object>;
  const original = classes[name];
  if (!original) return;
  classes[name] = new Proxy(original, {
    construct(target, args, newTarget): object {
      const instance = construct(target, args, newTarget);
      made(instance as Instance);
      return instance;
    },
  });
}
