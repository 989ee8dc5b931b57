/** Calls the agent, which runs in an isolated world of each frame, out of reach of the page's CSP and scripts. */
import { readFileSync } from 'node:fs';
import type { CDPSession } from 'playwright';
import type { Agent } from '../page/agent.js';

const WORLD = 'dowser';

/** The build bundles the page code into `dist`, which is found from the sources too. */
export const bundled = (name: string): string =>
  readFileSync(new URL(`../../../dist/page/${name}.js`, import.meta.url), 'utf8');

let scripts: { probe: string; agent: string; saveData: string } | undefined;

/** The document that a call was meant for has been replaced. */
export class GoneDocumentError extends Error {}

export interface World {
  readonly frameId: string;
  readonly id: number;
  readonly uniqueId: string;
  /** The handle on its document, once that has been asked for. */
  documentId?: string;
}

export class Worlds {
  readonly #worlds = new Map<string, World>();

  constructor(
    private readonly cdp: CDPSession,
    private readonly mainFrame: string,
  ) {
    cdp.on('Runtime.executionContextCreated', ({ context: { name, id, uniqueId, auxData } }) => {
      const frameId = auxData?.frameId;
      if (name === WORLD && frameId) this.#worlds.set(frameId, { frameId, id, uniqueId });
    });
    cdp.on('Runtime.executionContextDestroyed', ({ executionContextUniqueId }) => {
      for (const { frameId, uniqueId } of this.#worlds.values())
        if (uniqueId === executionContextUniqueId) this.#worlds.delete(frameId);
    });
    cdp.on('Runtime.executionContextsCleared', () => this.#worlds.clear());
  }

  async install(savesData: boolean): Promise<void> {
    scripts ??= { probe: bundled('probe'), agent: bundled('agent'), saveData: bundled('save-data') };
    await Promise.all([
      this.cdp.send('Page.addScriptToEvaluateOnNewDocument', {
        source: scripts.probe + (savesData ? scripts.saveData : ''),
      }),
      this.cdp.send('Page.addScriptToEvaluateOnNewDocument', { source: scripts.agent, worldName: WORLD }),
    ]);
  }

  get main(): World | undefined {
    return this.#worlds.get(this.mainFrame);
  }

  get frames(): World[] {
    return [...this.#worlds.values()].filter(({ frameId }) => frameId !== this.mainFrame);
  }

  async call<Name extends keyof Agent>(
    world: World | undefined,
    name: Name,
    ...args: Parameters<Agent[Name]>
  ): Promise<Awaited<ReturnType<Agent[Name]>>> {
    // One string crosses much faster than the objects that it stands for.
    const calling = `Promise.resolve(dowser.${name}(...${JSON.stringify(args)})).then(JSON.stringify)`;
    const { value } = await this.evaluate(world, calling);
    return value === undefined ? (value as never) : JSON.parse(value as string);
  }

  /** The document as HTML, with all its shadow roots in declarative form. */
  async html(world: World): Promise<string> {
    world.documentId ??= (await this.evaluate(world, 'document', false)).objectId;
    const asked = { objectId: world.documentId, includeShadowDOM: true };
    return (await this.#in(world, () => this.cdp.send('DOM.getOuterHTML', asked))).outerHTML;
  }

  async evaluate(
    world: World | undefined,
    expression: string,
    returnByValue = true,
  ): Promise<{ value?: unknown; objectId?: string }> {
    if (!world) throw new GoneDocumentError('the page has no document');
    const asked = { expression, uniqueContextId: world.uniqueId, returnByValue, awaitPromise: true };
    const { result, exceptionDetails } = await this.#in(world, () => this.cdp.send('Runtime.evaluate', asked));
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result;
  }

  #in<T>(world: World, send: () => Promise<T>): Promise<T> {
    // Playwright formats and parses the stack of each call, so the call is made from an empty one.
    return new Promise<T>((resolve) => queueMicrotask(() => resolve(send()))).catch((error: unknown) => {
      const isGone =
        this.#worlds.get(world.frameId) !== world ||
        /navigated|context was destroyed|ContextId not found|find context/i.test(String(error));
      throw isGone ? new GoneDocumentError('the page was replaced while it was read') : error;
    });
  }
}
