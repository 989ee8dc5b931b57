import type { PageCapture } from '../model.js';
import { CRASH_TEXT, LOADING_TEXT } from './vocabulary.js';

/** An error view with nothing else on it, and one with a stack trace or a help entry's worth of text. */
const ERROR_VIEW_CHARS = { bare: 120, most: 400 };

/** Why a page counts as blank: it shows nothing, or its app failed and left only a placeholder. */
export function blankBecause({ content, diagnostics, fetchedBy, url }: PageCapture): string | undefined {
  if (content.items?.some((item) => Object.values(item).some(Boolean)) && !content.text) return undefined;
  const error = diagnostics?.console.find(({ level }) => level === 'exception')?.text.split('\n', 1)[0];
  const lost = diagnostics?.failedRequests[0];
  const cause = error ?? (lost && `${lost.url} failed: ${lost.error}`);
  const isEmpty = !content.text && !content.hasMedia && !content.links.length;
  if (isEmpty && fetchedBy === 'http') return 'the page shows nothing without scripts';
  if (isEmpty) return cause ? `the page stayed blank (${cause})` : 'the page stayed blank';
  const isStuck = LOADING_TEXT.test(content.mainText);
  const isOwnFault =
    error ?? diagnostics?.failedRequests.some((each) => URL.parse(each.url)?.host === new URL(url).host);
  const admitsCrash =
    content.text.length < ERROR_VIEW_CHARS[isOwnFault ? 'most' : 'bare'] && CRASH_TEXT.test(content.text);
  return cause && (isStuck || admitsCrash) ? `the app did not start (${cause})` : undefined;
}
