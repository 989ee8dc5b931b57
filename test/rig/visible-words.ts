// Compares what was saved with the words that Chromium says a page shows.
import { textContent } from 'domutils';
import { parseDocument } from 'htmlparser2';
import markdownIt from 'markdown-it';

/** A raised figure is the same figure. */
const wordsOf = (text: string) =>
  text
    .normalize('NFKC')
    .replace(/[\u200b\u00ad]/g, '')
    .split(/\s+/)
    .filter(Boolean);

/**
 * The words of `shown` that `saved` does not have in the same order, or has run into a neighbour.
 * `saved` may have more words, such as those of closed tabs, and may set apart what only a margin sets apart.
 */
export function missingWords(shown: string, saved: string) {
  const savedWords = wordsOf(saved);
  const letters = savedWords.join('');
  const edges = new Set([0]);
  let length = 0;
  for (const word of savedWords) {
    length += word.length;
    edges.add(length);
  }
  let from = 0;
  return wordsOf(shown).filter((word) => {
    let at = letters.indexOf(word, from);
    while (at >= 0 && !(edges.has(at) && edges.has(at + word.length))) at = letters.indexOf(word, at + 1);
    if (at >= 0) from = at + word.length;
    return at < 0;
  });
}

/** The text that a Markdown reader shows. */
export const textOfMarkdown = (markdown: string) =>
  textContent(parseDocument(markdownIt({ html: true }).render(markdown).replaceAll('<br>', '\n')));
