/** Which requests a page may make while it is explored. Pure. */
import { type SessionEvidence, unsafeRequestBecause } from '../../verdicts/unsafe.js';
import { declaredWrite, type PausedRequest } from '../tab/paused-request.js';

export interface ReadRules {
  readonly allowUnsafe: boolean;
  readonly session: SessionEvidence;
}

const ASSET_NAME = /\.(m?js|css|woff2?|ttf|otf|svg|png|gif|jpe?g|webp|avif)$/i;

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
export function onlyReads(request: PausedRequest, { allowUnsafe, session }: ReadRules): boolean {
  const { method, url, postData } = request;
  if (declaredWrite(request)) return false;
  if (method === 'POST') return isGraphQlQuery(postData);
  const address = URL.parse(url);
  if (!/^(GET|HEAD|OPTIONS)$/.test(method) || !address) return false;
  return allowUnsafe || !unsafeRequestBecause(address, session);
}

/** It cannot act, whatever made the page send it: it is for a script, a style, a font or a picture by its file's name, or a GraphQL query. */
export function isInert({ method, url, postData }: PausedRequest, resourceType: string): boolean {
  if (method === 'POST') return isGraphQlQuery(postData);
  return /^(Script|Stylesheet|Font|Image)$/.test(resourceType) && ASSET_NAME.test(URL.parse(url)?.pathname ?? '');
}
