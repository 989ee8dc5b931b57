/** What a page is compared with its earlier version by, without all that changes by itself. Pure. */
import type { Content } from '../model.js';
import { maskRelativeTimes, withStableTimes } from '../text/relative-times.js';
import { withoutTokens } from '../urls/link-tokens.js';
import { normalise } from '../urls/normalise.js';
import { isFileAddress } from '../verdicts/unsafe.js';

export interface ContentLink {
  readonly label: string;
  readonly url: string;
}

export interface Comparable {
  /** The title and the main text, and then each field, item and offer. */
  readonly lines: readonly string[];
  readonly links: readonly ContentLink[];
}

/** The rest of an offer, such as the day until which it holds, may be made anew each day. */
const OFFER_TERMS = ['name', 'sku', 'price', 'lowPrice', 'highPrice', 'priceCurrency', 'availability'];

/** A line may hold nothing but a space of no width, with which a form keeps its shape. */
const VISIBLE = /[^\s\p{Cf}]/u;

function offersIn(data: unknown, isOffer = false): object[] {
  if (typeof data !== 'object' || data === null) return [];
  if (Array.isArray(data)) return data.flatMap((each) => offersIn(each, isOffer));
  const entries = Object.entries(data);
  const terms = isOffer ? OFFER_TERMS.flatMap((term) => entries.filter(([name]) => name === term)) : [];
  const inner = entries.flatMap(([name, value]) => offersIn(value, name === 'offers' || name === 'priceSpecification'));
  return terms.length ? [Object.fromEntries(terms), ...inner] : inner;
}

function stableAddress(href: string, ignoreParam: readonly string[]): string | undefined {
  const url = normalise(href, ignoreParam);
  return url && withoutTokens(url);
}

export function offersOf({ jsonLd }: Pick<Content, 'jsonLd'>): string[] {
  return offersIn(jsonLd).map((offer) => `offer: ${JSON.stringify(offer)}`);
}

/** A picture with no label is as often an advert as content, so its link counts only if it leads to a file. */
export function contentLinksOf({ links }: Pick<Content, 'links'>, ignoreParam: readonly string[] = []): ContentLink[] {
  return links.flatMap(({ url: href, text, inContent, method, command }) => {
    const counts = inContent && !method && !command && (text || isFileAddress(href));
    const url = counts && stableAddress(href, ignoreParam);
    return url ? { label: maskRelativeTimes(text), url } : [];
  });
}

export function comparableOf(content: Content, ignoreParam: readonly string[] = []): Comparable {
  const stable = (_name: string, value: unknown): unknown => {
    if (typeof value !== 'string') return value;
    return (/^https?:\S+$/.test(value) && stableAddress(value, ignoreParam)) || maskRelativeTimes(value);
  };
  return {
    lines: [
      maskRelativeTimes(content.title),
      ...withStableTimes(content.mainText, content.times)
        .split('\n')
        .filter((line) => VISIBLE.test(line)),
      ...Object.entries(content.fields).map(([name, value]) => `field ${name}: ${JSON.stringify(value, stable)}`),
      ...(content.items ?? []).map((item) => `item: ${JSON.stringify(item, stable)}`),
      ...offersOf(content),
    ],
    links: contentLinksOf(content, ignoreParam),
  };
}
