/** Reads what a full load fetched: its scripts, for their names, and the page's own files. */
import type { Evidence, ScriptFiles } from '../evidence.js';
import { patternOf } from './data-addresses.js';
import { type Files, fileText, type InputReader } from './inputs.js';
import { digestOf, type Scripts } from './scripts.js';

/** Longer inline code is mostly the page's data. */
const MAX_CODE_CHARS = 20_000;

export async function readAnswers(
  { url, answers, bodyOf }: Evidence,
  { sources, digests }: ScriptFiles,
  { template, inline, preloads }: Scripts,
  reader: InputReader,
): Promise<{ files: Files; requests: string[] }> {
  const files = new Map<string, string | undefined>(preloads.map((address) => [address, undefined]));
  const reading = answers.map(async (answer) => {
    const { url: address, name, kind, status } = answer;
    const isOwnFile = files.has(address) || (kind === 'data' && name === address && patternOf(address, url));
    if (isOwnFile && !reader.isCleared(address))
      files.set(address, fileText(status, sources.get(address) ?? (await bodyOf(answer))));
  });
  await Promise.all(reading);
  for (const [address, source] of sources) reader.addScript(template, address, digests.get(address), source);
  for (const code of inline) reader.vocabularyOf(template).addInline(digestOf(code), code.slice(0, MAX_CODE_CHARS));
  const requests = answers.flatMap(({ kind, name }) => (kind === 'data' && !preloads.includes(name) ? name : []));
  return { files, requests };
}
