/** A Playwright trace of one visit. Tracing belongs to the context that all tabs share, so traced visits take turns. */
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { BrowserContext } from 'playwright';
import { makeTempDir, removeTempDir } from '../browser/temp-dir.js';
import type { Tab } from '../tab/tab.js';

const SNAPSHOT_MS = 2000;

/** For each context, resolves when the last visit that is queued has ended its trace. */
const queues = new WeakMap<BrowserContext, Promise<void>>();

export class Trace {
  private constructor(
    private readonly tab: Tab,
    /** Lets the next visit begin. */
    readonly endTurn: () => void,
  ) {}

  static async start(tab: Tab): Promise<Trace> {
    const context = tab.page.context();
    const before = queues.get(context);
    let endTurn = (): void => {};
    const turn = new Promise<void>((resolve) => {
      endTurn = resolve;
    });
    queues.set(
      context,
      Promise.all([before, turn]).then(() => {}),
    );
    try {
      await tab.whileAlive(Promise.resolve(before));
      // A visit that hung may have left its trace running.
      await context.tracing.stop();
      await context.tracing.start({ screenshots: true, snapshots: true });
    } catch (error) {
      endTurn();
      throw error;
    }
    return new Trace(tab, endTurn);
  }

  /** The viewer shows the page's DOM at each of Playwright's actions, so this is one that does nothing. */
  async mark(name: string): Promise<void> {
    const { page } = this.tab;
    await page.context().tracing.group(name);
    await page
      .locator(':root')
      .waitFor({ state: 'attached', timeout: SNAPSHOT_MS })
      .catch(() => {});
    await page.context().tracing.groupEnd();
  }

  /** Gives the trace as Playwright wrote it, with its credentials. */
  async stop(): Promise<Buffer> {
    const tempDir = makeTempDir();
    try {
      const path = join(tempDir, 'trace.zip');
      await this.tab.page.context().tracing.stop({ path });
      return await readFile(path);
    } finally {
      removeTempDir(tempDir);
    }
  }
}
