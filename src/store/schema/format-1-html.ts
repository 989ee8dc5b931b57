/**
 * Brings the HTML of a page from format 1 into line with its text. A released migration must not change, so this uses
 * none of the code that reads pages today. Pure.
 */

const NOT_TEXT = /<(script|style)\b[\s\S]*?(<\/\1>|$)|<!--[\s\S]*?(-->|$)|<[^<>]*>|&#?\w+;/gi;
const HEADING = /<h([1-6])\b[\s\S]{0,2000}?<\/h\1>/gi;

const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}]+/gu, '');
const lettersShownBy = (html: string): string => lettersOf(html.replace(NOT_TEXT, ''));
const escaped = (text: string): string => text.replace(/[&<"]/g, (char) => `&#${char.charCodeAt(0)};`);

/** The lines of the main text that are headings. */
export function headingsIn(html: string, mainText: string): string[] {
  const headings = new Set(html.match(HEADING)?.map(lettersShownBy).filter(Boolean));
  return mainText.split('\n').filter((line) => headings.delete(lettersOf(line)));
}

/** Format 1 kept what frames and exploring showed in the text alone. Those lines are added at the end of the HTML. */
export function withAllLines(html: string, mainText: string): string {
  const shown = lettersShownBy(html);
  const missing = mainText.split('\n').filter((line) => !shown.includes(lettersOf(line)));
  if (!missing.length) return html;
  const added = `<div data-dowser-overlay="content">${missing.map((line) => `<p>${escaped(line)}</p>`).join('')}</div>`;
  // A parser drops all but frames from a frameset, and all that follows one.
  const end = html.lastIndexOf('</frameset>');
  return end < 0 ? html + added : `${html.slice(0, end)}<frame srcdoc="${escaped(added)}">${html.slice(end)}`;
}
