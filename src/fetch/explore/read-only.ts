/** Which requests a page may make while it is explored. Pure. */
import { unsafeBecause } from '../../urls/unsafe.js';
import type { PausedRequest } from '../tab/request-interceptor.js';

function isGraphQlQuery(body: string | undefined): boolean {
  try {
    const operations: { query?: unknown }[] = [JSON.parse(body ?? '')].flat();
    const onlyReads = (query: string): boolean =>
      /^\s*(query\b|fragment\b|\{)[\s\S]*\}\s*$/.test(query) && !/(^|\})[\s,]*(mutation|subscription)\b/.test(query);
    return (
      operations.length > 0 &&
      operations.every(({ query }) => typeof query === 'string' && onlyReads(query.replace(/#.*/g, '')))
    );
  } catch {
    return false;
  }
}

/** GraphQL sends its reads by POST, and says in them that they are reads. No other POST can be known to be one. */
export function onlyReads(
  { method, url, postData }: Pick<PausedRequest, 'method' | 'url' | 'postData'>,
  allowUnsafe: boolean,
): boolean {
  if (method === 'POST') return isGraphQlQuery(postData);
  const address = URL.parse(url);
  if (!/^(GET|HEAD|OPTIONS)$/.test(method) || !address) return false;
  // A read may carry a token against forgery, which in a link would be the sign of an action.
  for (const name of [...address.searchParams.keys()]) if (/csrf|nonce/i.test(name)) address.searchParams.delete(name);
  return allowUnsafe || !unsafeBecause(address);
}
