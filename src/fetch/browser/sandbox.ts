/** What the user is told when Chromium runs without its sandbox. */

export const isRoot = (): boolean => process.getuid?.() === 0;

export const whyNoSandbox = (): string =>
  isRoot() ? 'Chromium cannot use it as root; crawl as another user' : 'this system does not allow user namespaces';

/** Gives an `onNoSandbox` callback that tells the user once, however many browsers are started. */
export function sandboxNotice(tell: (message: string) => void): () => void {
  let isTold = false;
  return (): void => {
    if (!isTold) tell(`the browser runs without its sandbox: ${whyNoSandbox()}`);
    isTold = true;
  };
}
