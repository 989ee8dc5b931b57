/** Options that move rendering to other machines. */
import { option, parsed } from '../values.js';

export const REDIS_URL_FORM =
  'a URL such as redis://:password@host:6379/0, or rediss:// for TLS, with the password percent-encoded';

/** A query is refused, since the Redis client would take it for settings of its own. */
export function redisUrlOf(input: unknown): string | undefined {
  const url = typeof input === 'string' ? URL.parse(input) : null;
  if (!url?.hostname || !/^rediss?:$/.test(url.protocol)) return undefined;
  try {
    decodeURIComponent(`${url.username}:${url.password}`);
  } catch {
    return undefined;
  }
  return /^(\/\d*)?$/.test(url.pathname + url.search + url.hash) ? url.href : undefined;
}

export const clusterOptions = {
  redis: option(
    parsed<string | false, string | false>(REDIS_URL_FORM, (input) =>
      input === 'off' || input === false ? false : redisUrlOf(input),
    )
      .transform((url) => url || undefined)
      .optional(),
    {
      flag: '--redis <url>',
      help: 'render on the workers of this Redis; "off" renders here',
      shown: 'off',
      secret: true,
      resumable: true,
    },
  ),
};
