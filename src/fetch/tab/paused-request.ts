/** A request that waits in the interceptor, and whether it calls itself a write. Pure. */

export interface PausedRequest {
  readonly url: string;
  readonly urlFragment?: string;
  readonly method: string;
  readonly headers: Record<string, string>;
  readonly postData?: string;
}

const WRITE = /^(PUT|PATCH|DELETE)$/i;
const OVERRIDE_HEADER = /^x-(http-method(-override)?|method-override)$/i;
/** In a query, in a form's body of either encoding, or in JSON. */
const OVERRIDE_FIELD = /(?:(?:^|[?&])_method=|name="_method"\s+|"_method"\s*:\s*")(\w+)/;

/** Its method, or the one that it names in its place, if that is PUT, PATCH or DELETE. */
export function declaredWrite({ method, url, headers, postData = '' }: PausedRequest): string | undefined {
  const inHeaders = Object.entries(headers).flatMap(([name, value]) => (OVERRIDE_HEADER.test(name) ? value : []));
  const inFields = [url, postData].flatMap((text) => OVERRIDE_FIELD.exec(text)?.[1] ?? []);
  return [method, ...inHeaders, ...inFields].find((each) => WRITE.test(each.trim()))?.toUpperCase();
}
