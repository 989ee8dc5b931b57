/** What one visit shows about a page. Pure. */

import { suggestLists } from '../content/lists/suggest.js';
import { readHtml } from '../content/page.js';
import { decodeBody } from '../extract/parse.js';
import type { Capture, Content, Diagnostics, SkipReason } from '../model.js';
import { classify } from '../pipeline/classify.js';
import type { Exchange } from '../store/exchanges.js';

/** What the rendered page has that the server's HTML lacks. */
export interface ScriptsAdded {
  readonly rawCharacters: number;
  readonly renderedCharacters: number;
  readonly lines: readonly string[];
  readonly links: readonly string[];
}

export interface ShotFindings extends Diagnostics {
  readonly url: string;
  /** Each address that it led to, in order. */
  readonly redirects: readonly string[];
  readonly status?: number;
  readonly contentType?: string;
  readonly title?: string;
  /** Why a crawl would not save this page. */
  readonly problem?: SkipReason;
  readonly cutShort?: string;
  readonly scriptsAdded?: ScriptsAdded;
  readonly fields?: Content['fields'];
  /** The addresses of the requests whose answers hold the rows of the page's main list. */
  readonly rowsFrom?: readonly string[];
  readonly requests: readonly { method: string; url: string; status: number; contentType?: string; bytes: number }[];
}

function addedTo({ url, body, headers }: Exchange, rendered: Content): ScriptsAdded {
  const { text: html, encoding } = decodeBody(body, headers['content-type']);
  const raw = readHtml({ html, url, encoding }).content;
  const lacking = (all: readonly string[], known: readonly string[]): string[] => {
    const seen = new Set(known);
    return all.filter((each) => each && !seen.has(each) && seen.add(each));
  };
  const urlsOf = ({ links }: Content): string[] => links.map((link) => link.url);
  return {
    rawCharacters: raw.text.length,
    renderedCharacters: rendered.text.length,
    lines: lacking(rendered.text.split('\n'), raw.text.split('\n')),
    links: lacking(urlsOf(rendered), urlsOf(raw)),
  };
}

/** `path` is the URL and its redirects; `document` is the response that the page was made from. */
export function findingsOf(
  path: readonly string[],
  capture: Capture,
  exchanges: readonly Exchange[],
  document?: Exchange,
): ShotFindings {
  const [url = '', ...redirects] = path;
  const outcome = classify(capture, { ignoreRobots: false, linkedUrl: url, now: Date.now() });
  const answer = 'status' in capture ? capture : document;
  const page = capture.kind === 'page' ? capture : undefined;
  return {
    url,
    redirects: capture.kind === 'redirect' ? [...redirects, capture.to] : redirects,
    status: answer?.status,
    contentType: answer?.headers['content-type'],
    title: page?.content.title,
    problem: 'reason' in outcome ? { reason: outcome.reason, message: outcome.message } : undefined,
    cutShort: page?.cutShort,
    ...(capture.diagnostics ?? { console: [], failedRequests: [], waitedFor: [] }),
    scriptsAdded: page && document && addedTo(document, page.content),
    fields: page?.content.fields,
    rowsFrom: page?.responses?.length ? suggestLists(page.html, page.url, page.responses)[0]?.responses : undefined,
    requests: exchanges.map(({ method, url, status, headers, body }) => ({
      method,
      url,
      status,
      contentType: headers['content-type'],
      bytes: body.length,
    })),
  };
}
