/** Reads a request's body or query, or throws a UsageError that names the field at fault. */
import type { Context } from 'hono';
import { z } from 'zod';
import { count, oneOf, parsed, text } from '../../config/values.js';
import { causeOf, UsageError } from '../../errors.js';
import type { Reason } from '../../model.js';

export const atMost = (most: number, usual: number): z.ZodType<number> =>
  parsed(`a whole number from 1 to ${most}`, (input) => {
    const { data } = count(1).safeParse(input);
    return data && data <= most ? data : undefined;
  }).default(usual);

export const reason = (): z.ZodType<Reason> => text() as z.ZodType<Reason>;

export const yesOrNo = (): z.ZodType<boolean> => oneOf(['true', 'false']).transform((word) => word === 'true');

/** An empty body is an empty object. */
export async function bodyOf(c: Context): Promise<Record<string, unknown>> {
  const sent = await c.req.text();
  let body: unknown;
  try {
    body = sent.trim() ? JSON.parse(sent) : {};
  } catch (error) {
    // The parser quotes the text, which may hold credentials.
    const [place = ''] = / at position \d+/.exec(causeOf(error)) ?? [];
    throw new UsageError(`the body is not valid JSON${place}`);
  }
  if (typeof body === 'object' && body !== null && !Array.isArray(body)) return body as Record<string, unknown>;
  throw new UsageError('the body must be a JSON object');
}

export function checked<Shape extends z.ZodRawShape>(shape: Shape, input: object): z.output<z.ZodObject<Shape>> {
  const result = z.strictObject(shape).safeParse(input);
  if (result.success) return result.data;
  const problems = result.error.issues.flatMap((issue) =>
    issue.code === 'unrecognized_keys'
      ? issue.keys.map((key) => [key, 'there is no such parameter'])
      : [[String(issue.path[0]), issue.message]],
  );
  throw new UsageError(problems.map((pair) => pair.join(': ')).join('\n'), Object.fromEntries(problems));
}

/** A parameter that is left empty counts as not given. */
export const queryOf = <Shape extends z.ZodRawShape>(c: Context, shape: Shape): z.output<z.ZodObject<Shape>> =>
  checked(shape, Object.fromEntries(Object.entries(c.req.query()).filter(([, value]) => value !== '')));
