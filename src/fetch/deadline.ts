export class DeadlineError extends Error {
  override readonly name = 'DeadlineError';
}

/** Every step in the browser has a deadline, since a page that hangs never answers. */
export function within<T>(ms: number, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(
      () => reject(new DeadlineError(`the page did not respond within ${Math.round(ms)} ms`)),
      ms,
    );
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

interface Closing {
  once(event: 'close', listener: () => void): unknown;
  off(event: 'close', listener: () => void): unknown;
}

/** A call that is under way when the browser is killed may never return. */
export function unlessClosed<T>(target: Closing, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const onClose = (): void => reject(new Error('the browser closed'));
    target.once('close', onClose);
    work.then(resolve, reject).finally(() => target.off('close', onClose));
  });
}
