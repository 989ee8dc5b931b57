/** The documents in a page's frames, each tied to the element that shows it. */
import type { Source } from '../../content/page.js';
import { standalone, withFrames } from '../../extract/frames.js';
import { NOTES } from '../../extract/notes.js';
import { LIMITS, TooLargeError } from '../../limits.js';
import type { Description } from '../page/agent/describe.js';
import type { Tab } from './tab.js';
import { GoneDocumentError, type World } from './worlds.js';

export interface Frame extends Description {
  readonly world: World;
  /** Without the documents of its own frames. Exploring replaces it with the composed one. */
  html: Source['html'];
}

/** Makes a document ready to be read. Throws a TooLargeError for one past a limit. */
export async function prepare({ worlds }: Pick<Tab, 'worlds'>, world: World): Promise<Description> {
  const description = await worlds.call(world, 'describe');
  const { elements, chars } = description;
  if (elements > LIMITS.domElements) throw new TooLargeError(`it has more than ${LIMITS.domElements} elements`);
  if (chars > LIMITS.renderedChars) throw new TooLargeError(`it renders more than ${LIMITS.renderedChars} characters`);
  return description;
}

export class Frames {
  /** Why a frame that the page showed is missing. */
  cutShort?: string;
  readonly #byName = new Map<string, Frame>();
  readonly #met = new Set<World>();
  #chars = 0;

  constructor(private readonly tab: Pick<Tab, 'cdp' | 'worlds'>) {}

  get all(): Frame[] {
    return [...this.#byName.values()];
  }

  /** Reads the frames that have shown something since the last call. One that fails costs only itself. */
  async readNew(): Promise<void> {
    const { worlds } = this.tab;
    const fresh = worlds.frames.filter((world) => !this.#met.has(world));
    const room = LIMITS.framesPerPage - this.#byName.size;
    if (fresh.length > room) this.cutShort ??= `the page has more than ${LIMITS.framesPerPage} frames`;
    // A frame's HTML must hold the notes on its own frames, so all are noted before any is read.
    const noted = await Promise.all(fresh.slice(0, room).map((world) => this.#orNothing(this.#note(world))));
    const read = async (frame: Omit<Frame, 'html'>): Promise<void> =>
      void this.#byName.set(frame.world.uniqueId, { ...frame, html: await worlds.html(frame.world) });
    await Promise.all(noted.map((frame) => frame && this.#orNothing(read(frame))));
  }

  /** `html` with the document of each of its frames. */
  writtenInto(html: string): string {
    return withFrames(html, (name) => {
      const frame = this.#byName.get(name);
      return frame && standalone(this.writtenInto(frame.html), { url: frame.baseUrl, encoding: frame.encoding });
    });
  }

  async #note(world: World): Promise<Omit<Frame, 'html'> | undefined> {
    const { cdp } = this.tab;
    this.#met.add(world);
    const description = await prepare(this.tab, world);
    if (description.url.startsWith('chrome-error:')) return undefined;
    if (description.isEmpty) return void this.#met.delete(world);
    this.#chars += description.chars;
    if (this.#chars > LIMITS.renderedChars)
      throw new TooLargeError(`the frames render more than ${LIMITS.renderedChars} characters`);
    const { backendNodeId } = await cdp.send('DOM.getFrameOwner', { frameId: world.frameId });
    const { objectId } = (await cdp.send('DOM.resolveNode', { backendNodeId })).object;
    const functionDeclaration = `function () { this.setAttribute('${NOTES.frame}', '${world.uniqueId}') }`;
    await cdp.send('Runtime.callFunctionOn', { objectId, functionDeclaration });
    return { ...description, world };
  }

  #orNothing<T>(work: Promise<T>): Promise<T | undefined> {
    return work.catch((error: unknown) => {
      if (error instanceof TooLargeError) this.cutShort ??= `a frame was left out: ${error.message}`;
      else if (!(error instanceof GoneDocumentError)) this.cutShort ??= 'a frame could not be read';
      return undefined;
    });
  }
}
