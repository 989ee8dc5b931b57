/** What a full load tells about the shortcuts. */

import { hash } from 'node:crypto';
import type { Content } from '../../model.js';
import type { Answer } from '../tab/answers.js';
import type { ReadPage } from './learning/comparison.js';
import type { LoadedScripts } from './trust.js';

export interface Evidence {
  /** The address that was asked for. */
  readonly url: string;
  /** The HTML as the server sent it. */
  readonly original: string;
  readonly encoding: string;
  /** The page before it was explored. */
  readonly first: ReadPage;
  readonly explored: Content;
  /** When the page began to load, by `performance.now()`. */
  readonly beganAt: number;
  readonly answers: readonly Answer[];
  /** Gives nothing if the browser no longer has it. */
  bodyOf(answer: Answer): Promise<string | undefined>;
  /** It was cut short, or one of its own requests failed. */
  readonly isPartial: boolean;
}

export interface ScriptFiles extends LoadedScripts {
  /** By address. Undefined for a script that the browser no longer has. */
  readonly sources: ReadonlyMap<string, string | undefined>;
}

export async function readScriptFiles({ answers, bodyOf, beganAt }: Evidence): Promise<ScriptFiles> {
  const scripts = answers.filter(({ kind, status }) => kind === 'script' && status < 400);
  const sources = new Map(await Promise.all(scripts.map(async (each) => [each.url, await bodyOf(each)] as const)));
  const digests = new Map<string, string>();
  for (const [address, source] of sources)
    if (source !== undefined) digests.set(address, hash('sha1', source, 'base64url'));
  return { sources, digests, beganAt, areCached: scripts.length > 0 && scripts.every(({ isCached }) => isCached) };
}
