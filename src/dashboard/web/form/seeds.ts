/** Tells apart the URLs that were typed or pasted into one field. Pure. */

const SEPARATOR = /([\s,;，；、]+)/;
const SCHEME = /^https?:\/\//i;
const BARE_HOST = /^(localhost|\d+(\.\d+){3}|([\p{L}\d-]+\.)+\p{L}{2,})(:\d+)?([/?#]|$)/u;
const FILE_NAME = /^[^/]+\.(s?html?|php|aspx?|jsp|pdf|docx?|xlsx?|txt|xml|json)([?#]|$)/i;

/** A URL may hold commas and spaces of its own, so they divide only where another address begins. */
function beginsUrl(previous: string, separator: string, word: string): boolean {
  if (SCHEME.test(word)) return true;
  const isInQuery = previous.includes('?') && /^[,;]+$/.test(separator);
  return !isInQuery && BARE_HOST.test(word) && !FILE_NAME.test(word);
}

/** The URLs of one line. What is no URL is kept, so that the server can name it. */
export function splitUrls(line: string): string[] {
  const [first = '', ...rest] = line.split(SEPARATOR);
  const urls = [first];
  for (let index = 0; index < rest.length; index += 2) {
    const [separator = '', word = ''] = rest.slice(index, index + 2);
    const previous = urls.at(-1) ?? '';
    if (!previous || !word || beginsUrl(previous, separator, word)) urls.push(word);
    else urls[urls.length - 1] += separator + word;
  }
  return urls.filter(Boolean);
}
