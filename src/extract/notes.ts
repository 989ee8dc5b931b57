/**
 * What only the open page knows is noted in its HTML, as attributes, so that the saved HTML alone gives its text.
 * The code in the page writes them and extraction reads them, so this file imports nothing.
 */
export const NOTES = {
  /** A `Display` that the style sheet gives an element, where it touches its neighbours with no space between. */
  display: 'data-dowser-display',
  /** The style sheet keeps the line breaks in the element's own text. */
  lines: 'data-dowser-lines',
  /** It is not displayed. The value is a number by which exploring can say that it has since been shown. */
  hidden: 'data-dowser-hidden',
  /** It was on show at some time, whatever its markup says. */
  shown: 'data-dowser-shown',
  /** A style draws a line through its text. */
  struck: 'data-dowser-struck',
  /** A style sets it as a line or a block of code. */
  code: 'data-dowser-code',
  /** A form control's present value, where it is not the one in its markup. */
  value: 'data-dowser-value',
  /** The candidate of a `srcset` or `<picture>` that the browser chose. */
  image: 'data-dowser-src',
  /** Exploring opened this over the page: `content` for a dialog that the content opened, `menu` for any other pop-up. */
  overlay: 'data-dowser-overlay',
  /** Names the document in a frame, until that is written into the frame's `srcdoc`. */
  frame: 'data-dowser-frame',
} as const;

/** `block` stands on its own lines; `spaced` stands in a line, apart from its neighbours. */
export type Display = 'block' | 'spaced' | 'inline' | 'super' | 'sub' | 'none';

const TAGS: Readonly<Partial<Record<Display, string>>> = {
  block: `address article aside blockquote body br caption center dd details dialog div dl dt fieldset figcaption figure
    footer form frame h1 h2 h3 h4 h5 h6 header hgroup hr iframe legend li main menu nav ol option p pre section summary
    table text tr ul`,
  spaced: 'td th button input select textarea label',
  super: 'sup',
  sub: 'sub',
};
const BY_TAG = new Map(
  Object.entries(TAGS).flatMap(([display, tags]) => tags.split(/\s+/).map((tag) => [tag, display as Display] as const)),
);

/** How an element is shown when no note says otherwise. */
export const defaultDisplay = (tag: string): Display => BY_TAG.get(tag) ?? 'inline';

/** A text has a line break between words, which only `white-space` can make a real one. */
export const hasInnerBreak = (text: string): boolean => text.includes('\n') && text.trim().includes('\n');

/** Elements whose text is never shown. */
export const UNSEEN = new Set(['script', 'style', 'noscript', 'template', 'title', 'noframes', 'noembed', 'desc']);
