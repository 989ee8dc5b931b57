/** What makes both tokenizers quick: the one for topics, and the one for the search index. */

/** Text without a match has no letter or digit beyond ASCII, so a far simpler pattern finds its words. */
export const MAY_BE_LETTER = /[^\0-\xa9\u2000-\u206f]/;

const MOST_REMEMBERED = 50_000;

/** `read`, with its answers for recent words kept. */
export function remembering<Answer>(read: (word: string) => Answer): (word: string) => Answer {
  const answers = new Map<string, Answer>();
  return (slice) => {
    let answer = answers.get(slice);
    if (answer === undefined) {
      // A slice of a page's text would keep the whole page in memory.
      const word = Buffer.from(slice).toString();
      answer = read(word);
      if (answers.size >= MOST_REMEMBERED) answers.clear();
      answers.set(word, answer);
    }
    return answer;
  };
}
