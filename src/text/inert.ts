/** Makes a page's text safe to show: nothing in it may act on a terminal. */

/** Control characters but the newline and the tab, and the marks that reorder text. */
const ACTIVE = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

export const inert = (text: string): string => text.replace(ACTIVE, '\ufffd');

/** For a whole document, whose carriage returns and form feeds are meant as line breaks. */
export const inertDocument = (text: string): string => inert(text.replace(/\r\n?|\f/g, '\n'));
