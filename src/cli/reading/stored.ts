/** What the commands that work on a stored crawl share. */
import { type Command, InvalidArgumentError } from 'commander';
import type { z } from 'zod';
import { jsonLine } from '../../export/jsonl.js';
import type { StoredCrawl } from '../../query/stored-crawl.js';

export const storedCommand = (program: Command, name: string, description: string): Command =>
  program.command(name).description(description).argument('<dir>', "the crawl's folder");

export async function withCrawl<T>(dir: string, work: (crawl: StoredCrawl) => T | Promise<T>): Promise<T> {
  const crawl = (await import('../../query/stored-crawl.js')).openCrawl(dir);
  try {
    return await work(crawl);
  } finally {
    crawl.close();
  }
}

export const printJson = (value: unknown): void => void process.stdout.write(jsonLine(value));

/** A parser for a flag's value. */
export const checked =
  <T>(schema: z.ZodType<T, unknown>) =>
  (text: string): T => {
    const result = schema.safeParse(text);
    if (result.success) return result.data;
    throw new InvalidArgumentError(`It ${result.error.issues[0]?.message}.`);
  };

/** The same, for a flag that may be given several times. */
export const repeated =
  <T>(parse: (text: string) => T | T[]) =>
  (text: string, earlier: T[] = []): T[] =>
    earlier.concat(parse(text));
