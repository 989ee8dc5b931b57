/** One plain request, made by `fetch` in an empty page. */
import type { Page } from 'playwright';
import type { HttpResponse } from '../../net/http-client.js';
import type { HttpRequest } from '../../net/transport.js';
import { headersOf, withHeaders } from './cdp-headers.js';

type Reader = ReadableStreamDefaultReader<Uint8Array> | undefined;
type Head = Pick<HttpResponse, 'status' | 'headers'>;

/** Makes `page` an empty document at the URL's origin, and gives the head of the next response that it fetches. */
async function prepare(page: Page, { url, headers, onSent }: HttpRequest): Promise<{ head: Promise<Head> }> {
  const cdp = await page.context().newCDPSession(page);
  const head = new Promise<Head>((resolve, reject) => {
    cdp.on('Network.loadingFailed', ({ errorText }) => reject(new Error(errorText)));
    cdp.on('Fetch.requestPaused', (paused) => {
      const { requestId, request, resourceType, responseStatusCode: status } = paused;
      const answer = async (): Promise<unknown> => {
        if (resourceType === 'Document') {
          const responseHeaders = [{ name: 'content-type', value: 'text/html' }];
          const body = btoa('<link rel="icon" href="data:,">');
          return cdp.send('Fetch.fulfillRequest', { requestId, responseCode: 200, responseHeaders, body });
        }
        if (paused.responseErrorReason) return cdp.send('Fetch.continueRequest', { requestId });
        if (status === undefined) {
          onSent?.();
          return cdp.send('Fetch.continueRequest', { requestId, headers: withHeaders(request.headers, headers) });
        }
        resolve({ status, headers: headersOf(paused) });
        return cdp.send('Fetch.continueRequest', { requestId });
      };
      answer().catch(reject);
    });
  });
  head.catch(() => {});
  await cdp.send('Network.enable');
  await cdp.send('Fetch.enable', { patterns: [{}, { requestStage: 'Response' }] });
  await page.goto(url.origin, { timeout: 0 });
  return { head };
}

/** The page reads the body, since the DevTools protocol does not say when one breaks off. */
export async function fetchIn(page: Page, request: HttpRequest): Promise<Head & { chunks: AsyncIterable<Uint8Array> }> {
  const { head } = await prepare(page, request);
  const { origin, pathname, search } = request.url;
  const fetching = page.evaluateHandle(
    async (url): Promise<Reader> => {
      const response = await fetch(url, { cache: 'no-store', redirect: 'manual', referrerPolicy: 'no-referrer' });
      return response.body?.getReader();
    },
    origin + pathname + search,
  );
  // The head's error names the cause, where that of `fetch` does not.
  const closed = new Promise<never>((_, reject) => page.once('close', () => reject(new Error('the browser closed'))));
  for (const each of [fetching, closed]) each.catch(() => {});
  async function* read(): AsyncGenerator<Uint8Array> {
    for (;;) {
      const chunk = await fetching
        .then((reader) => reader.evaluate(async (each) => (await each?.read())?.value))
        .catch(() => {
          throw request.signal.aborted ? request.signal.reason : new Error('the download broke off');
        });
      if (!chunk) return;
      yield chunk;
    }
  }
  return { ...(await Promise.race([head, closed])), chunks: read() };
}
