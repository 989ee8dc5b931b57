/** Runs the user's `onPage`, and keeps what it pushes and enqueues as plain data for its page's capture. */
import type { PageContext, PageHandler } from '../../config/handler.js';
import { causeOf } from '../../errors.js';
import type { Enqueued, Item, Visit } from '../../model.js';
import { DeadlineError, within } from '../deadline.js';
import type { GuidedTab } from './guided-tab.js';

export class HookError extends Error {
  constructor(
    readonly reason: 'crash' | 'timeout',
    message: string,
  ) {
    super(message);
  }
}

export interface HandlerOutput {
  readonly items: Item[];
  readonly enqueued: Enqueued[];
}

function jsonOf(value: unknown, caller: string): string {
  try {
    return JSON.stringify(value) ?? 'null';
  } catch (error) {
    throw new TypeError(`${caller} takes only what JSON can hold: ${causeOf(error)}`);
  }
}

/** Bad arguments throw at once, so that they fail their page even where the call is not awaited. */
function contextOf({ url, depth = 0, data }: Visit, pageUrl: () => string, output: HandlerOutput): PageContext {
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

/** The time that its pages wait for their turns does not count against it. */
async function inTime(guided: GuidedTab, timeout: number, running: Promise<unknown>): Promise<void> {
  const deadline = guided.now() + timeout;
  while (guided.now() < deadline) {
    const hasEnded = await within(deadline - guided.now(), running).then(
      () => true,
      (error: unknown) => (error instanceof DeadlineError ? false : Promise.reject(error)),
    );
    if (hasEnded) return;
  }
  throw new DeadlineError('onPage did not finish within --timeout');
}

export async function runHandler(
  guided: GuidedTab,
  visit: Visit,
  onPage: PageHandler,
  timeout: number,
): Promise<HandlerOutput> {
  const { page } = guided.tab;
  const output: HandlerOutput = { items: [], enqueued: [] };
  const context = contextOf(visit, () => page.url(), output);
  const running = (async (): Promise<unknown> => onPage(page, context))();
  await inTime(guided, timeout, running).catch((error: unknown) => {
    const isLate = error instanceof DeadlineError;
    const message = isLate ? error.message : `onPage threw: ${causeOf(error)}`;
    throw new HookError(isLate ? 'timeout' : 'crash', guided.fault ? `${message} (${guided.fault.message})` : message);
  });
  await guided.ready();
  return output;
}
