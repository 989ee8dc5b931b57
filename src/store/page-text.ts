/** A page's text mostly holds its main text whole, and is then stored without it. Pure. */

export interface StoredText {
  readonly text: string;
  /** Where the main text was taken out. Null if `text` is whole. */
  readonly mainTextAt: number | null;
}

export function withoutMainText(text: string, mainText: string): StoredText {
  const at = text.indexOf(mainText);
  return at < 0
    ? { text, mainTextAt: null }
    : { text: text.slice(0, at) + text.slice(at + mainText.length), mainTextAt: at };
}

export const withMainText = ({ text, mainTextAt: at }: StoredText, mainText: string): string =>
  at === null ? text : text.slice(0, at) + mainText + text.slice(at);
