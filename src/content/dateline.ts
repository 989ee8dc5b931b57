/** What an article shows of itself, where its metadata says nothing. Pure. */
import { type Element, isText } from 'domhandler';
import { textContent } from 'domutils';
import { authorName, type Declared, isoDate } from './declared.js';
import { isNamedBy } from './headline.js';

/** A dateline stands within this many elements after the headline. */
const DATELINE_ELEMENTS = 25;
const DATELINE_CHARS = 100;
const DATE_START = /(19|20)\d\d[-/.年]\d/;

const hasClass = ({ attribs }: Element, name: RegExp): boolean => name.test(attribs.class ?? '');

/** The date in a short line right after the heading that repeats the page's title. */
export function datelineIn(elements: readonly Element[], title: string): string | undefined {
  const at = elements.findIndex((each) => /^h[12]$/.test(each.name) && isNamedBy(textContent(each), title));
  for (const { children } of at < 0 ? [] : elements.slice(at + 1, at + 1 + DATELINE_ELEMENTS))
    for (const { data } of children.filter(isText)) {
      if (data.trim().length > DATELINE_CHARS) return undefined;
      const date = isoDate(data.slice(Math.max(0, data.search(DATE_START))));
      if (date) return date;
    }
  return undefined;
}

/** An article's comments come after it, so the first author and the first time are its own. */
export function shownFacts(elements: readonly Element[]): Pick<Declared, 'author' | 'publishedAt' | 'modifiedAt'> {
  const times = elements.filter(({ name, attribs }) => name === 'time' && attribs.datetime);
  const isUpdate = (time: Element): boolean => hasClass(time, /updated|modified/) && !hasClass(time, /published/);
  const author = elements.find(({ name, attribs }) => name === 'a' && /\bauthor\b/.test(attribs.rel ?? ''));
  return {
    author: author && authorName(textContent(author)),
    publishedAt: isoDate(times.find((time) => !isUpdate(time))?.attribs.datetime),
    modifiedAt: isoDate(times.find(isUpdate)?.attribs.datetime),
  };
}
