/** Which answers might be a whole host's rather than one page's. A symptom only leads to a check. Pure. */
import { unescape as unescapeUrl } from 'node:querystring';
import type { Symptom } from '../frontier/outage-detector.js';
import type { Capture, LostRequest, PageCapture } from '../model.js';
import type { Doubts } from '../store/deliveries.js';
import { hashText } from '../text/hash.js';
import { placeOf } from '../urls/places.js';
import { MAINTENANCE_ADDRESS, MAINTENANCE_TEXT, SIGN_IN_ADDRESS } from '../verdicts/vocabulary.js';
import type { Outcome } from './classify.js';

/** A page that stands in for a whole site says little. */
const BRIEF_CHARS = 1500;
const GATEWAY_STATUSES = [502, 503, 504];

const namesStandIn = (place: string): boolean => SIGN_IN_ADDRESS.test(place) || MAINTENANCE_ADDRESS.test(place);

export const mayStandIn = ({ content }: PageCapture): boolean => content.mainText.length <= BRIEF_CHARS;

export const isPermanentRedirect = (status: number | null): boolean => status === 301 || status === 308;

function ofRedirect(from: string, to: string): Symptom {
  const place = placeOf(to);
  const { pathname } = new URL(from);
  const carriesWayBack = pathname.length > 1 && unescapeUrl(to.slice(place.length)).includes(unescapeUrl(pathname));
  const isUrgent = carriesWayBack || (namesStandIn(place) && !namesStandIn(placeOf(from)));
  const message = `its pages redirect to ${place}, as when a session has ended or the site is under maintenance`;
  return { kind: 'redirect', detail: place, message, isUrgent };
}

/** An id, a time or an address of a machine, which a notice may give anew with each answer. */
const ID = /(?=[\w:.-]{6})[\w:.-]*\d[\w:.-]*/g;

/** A brief text without what changes from one request to the next, so that two notices can be compared. */
export function noticeIn(mainText: string, url: string): string {
  const { pathname } = new URL(url);
  const withoutPath = pathname.length > 1 ? mainText.replaceAll(unescapeUrl(pathname), '/') : mainText;
  return withoutPath.replace(MAINTENANCE_TEXT.test(mainText) ? /[\w:.-]*\d[\w:.-]*/g : ID, '0');
}

export interface SymptomFacts {
  /** A failure would now be for good. */
  readonly isLastTry?: boolean;
  /** The URL gave a page before. */
  readonly wasSaved?: boolean;
  /** A request of the page that has failed, where that may have cost it its content. */
  readonly lost?: LostRequest;
}

export function symptomOf(capture: Capture, outcome: Outcome, facts: SymptomFacts = {}): Symptom | undefined {
  const { isLastTry = false, wasSaved = false, lost } = facts;
  if (lost) {
    const message = `its pages cannot load their data (${lost.url}: ${lost.error})`;
    return { kind: 'incomplete', detail: '', message, isUrgent: isLastTry };
  }
  if (capture.kind === 'redirect') {
    const isSuspect = !capture.isSamePage && !isPermanentRedirect(capture.status) && /^https?:/.test(capture.to);
    return isSuspect && placeOf(capture.to) !== placeOf(capture.url) ? ofRedirect(capture.url, capture.to) : undefined;
  }
  const status = 'status' in capture ? capture.status : 0;
  if (outcome.kind === 'fail') {
    const { reason, message, retryable } = outcome;
    if (reason === 'blocked' || status === 403) return { kind: 'refused', detail: '', message, isUrgent: false };
    if (reason === 'http-error' && (status === 404 || status === 410))
      return { kind: 'missing', detail: '', message: `every page answers ${message}`, isUrgent: wasSaved };
    if (!retryable || !['network', 'timeout', 'http-error'].includes(reason)) return undefined;
    const isUrgent = isLastTry && (reason === 'network' || GATEWAY_STATUSES.includes(status));
    return { kind: 'unavailable', detail: '', message, isUrgent };
  }
  if (capture.kind !== 'page' || !mayStandIn(capture)) return undefined;
  const { mainText, title } = capture.content;
  const message = `every page shows "${mainText.replaceAll('\n', ' ').slice(0, 80)}"`;
  const isUrgent = MAINTENANCE_TEXT.test(`${title} ${capture.content.headings[0] ?? ''}`);
  return { kind: 'text', detail: noticeIn(mainText, capture.url), message, isUrgent };
}

export const doubtsAbout = (capture: Capture): Doubts => ({
  shortcut: capture.isProvisional ? capture.shortcut : undefined,
  notice:
    capture.kind === 'page' && mayStandIn(capture)
      ? hashText(noticeIn(capture.content.mainText, capture.url))
      : undefined,
});
