/** Calls the code that readies a page for its captures, in `page/captures.ts`. */
import { LIMITS } from '../../limits.js';
import type { Captures } from '../page/captures.js';
import type { Tab } from '../tab/tab.js';
import { bundled, type World } from '../tab/worlds.js';

let script: string | undefined;

export async function inPage<Name extends keyof Captures>(
  { worlds }: Pick<Tab, 'worlds'>,
  name: Name,
  args: Parameters<Captures[Name]>,
  world: World | undefined = worlds.main,
): Promise<Awaited<ReturnType<Captures[Name]>>> {
  script ??= bundled('captures');
  const { value } = await worlds.evaluate(world, `${script};dowserCaptures.${name}(...${JSON.stringify(args)})`);
  return value as Awaited<ReturnType<Captures[Name]>>;
}

/** Gives each frame's answer, by the name of its world. A frame that has gone meanwhile costs only itself. */
export async function inFrames<Name extends 'still' | 'release' | 'snapshot'>(
  tab: Pick<Tab, 'worlds'>,
  name: Name,
): Promise<Map<string, ReturnType<Captures[Name]>>> {
  const answers = new Map<string, ReturnType<Captures[Name]>>();
  const ask = async (world: World): Promise<unknown> =>
    answers.set(world.uniqueId, await inPage(tab, name, [] as Parameters<Captures[Name]>, world));
  await Promise.allSettled(tab.worlds.frames.slice(0, LIMITS.framesPerPage).map(ask));
  return answers;
}
