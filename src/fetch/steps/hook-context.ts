/** What all hooks share: a context that keeps what they push and enqueue as plain data, and the error of one that fails. */
import type { HandlerOutput, PageContext } from '../../config/handler.js';
import { causeOf } from '../../errors.js';
import type { Item, Visit } from '../../model.js';
import { DeadlineError } from '../deadline.js';

function jsonOf(value: unknown, caller: string): string {
  try {
    return JSON.stringify(value) ?? 'null';
  } catch (error) {
    throw new TypeError(`${caller} takes only what JSON can hold: ${causeOf(error)}`);
  }
}

/** Bad arguments throw at once, so that they fail their page even where the call is not awaited. */
export function contextOf(
  { url, depth = 0, data }: Pick<Visit, 'url' | 'depth' | 'data'>,
  pageUrl: () => string,
  output: HandlerOutput,
): PageContext {
  return {
    url,
    depth,
    data: JSON.parse(data ?? 'null') ?? undefined,
    pushData(given): Promise<void> {
      const items: unknown[] = [JSON.parse(jsonOf(given, 'pushData'))].flat();
      const wrong = items.findIndex((item) => typeof item !== 'object' || !item || Array.isArray(item));
      if (wrong >= 0) throw new TypeError(`pushData takes objects, but got ${JSON.stringify(items[wrong])}`);
      for (const item of items) output.items.push(item as Item);
      return Promise.resolve();
    },
    enqueue(given, options): Promise<void> {
      const json = jsonOf(options?.data, 'enqueue');
      for (const href of [given].flat()) {
        const to = typeof href === 'string' || href instanceof URL ? URL.parse(String(href), pageUrl()) : null;
        if (!to || !/^https?:$/.test(to.protocol))
          throw new TypeError(`enqueue takes http or https URLs, but got ${JSON.stringify(href)}`);
        output.enqueued.push({ url: to.href, data: json });
      }
      return Promise.resolve();
    },
  };
}

export class HookError extends Error {
  constructor(
    readonly reason: 'crash' | 'timeout',
    message: string,
  ) {
    super(message);
  }
}

export function hookError(name: string, error: unknown, note?: string): HookError {
  const isLate = error instanceof DeadlineError;
  const message = isLate ? `${name} did not finish within --timeout` : `${name} threw: ${causeOf(error)}`;
  return new HookError(isLate ? 'timeout' : 'crash', note ? `${message} (${note})` : message);
}
