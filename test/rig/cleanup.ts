// The rig closes what it opens when the test ends. Each test runner supplies the hook that does so.
type Cleanup = () => unknown;

let hook: (cleanup: Cleanup) => void = () => {
  throw new Error('no cleanup hook is set; in a Playwright test, import `test` from test/rig/playwright.ts');
};

/** Runs `cleanup` when the test ends. The last one to be registered runs first. */
export const onTestFinished = (cleanup: Cleanup) => hook(cleanup);

export function setCleanupHook(runnersHook: typeof hook) {
  hook = runnersHook;
}

/** Runs `body`, and then every cleanup that it registered, even if one of them throws. Calls may be nested. */
export async function withCleanup<T>(body: () => Promise<T>) {
  const outerHook = hook;
  const cleanups: Cleanup[] = [];
  hook = (cleanup) => void cleanups.push(cleanup);
  async function cleanUp() {
    try {
      await cleanups.pop()?.();
    } finally {
      if (cleanups.length > 0) await cleanUp();
    }
  }
  try {
    return await body();
  } finally {
    hook = outerHook;
    await cleanUp();
  }
}
