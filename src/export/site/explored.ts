/** A page's second version in an offline copy: with what scrolling and clicking added to it. Pure. */
import { Parser } from 'htmlparser2';
import { SCRIPT_STYLE } from '../../extract/script-styles.js';

/** Less is a clock, a counter or a button's other label. */
const FEWEST_ADDED_CHARS = 20;
const SCRIPT_STYLES = new RegExp(`<style [^>]*${SCRIPT_STYLE}=[^>]*>.*?</style>`, 'gs');

function textsOf(html: string): string[] {
  const texts: string[] = [];
  let isShown = true;
  const onTag = (isText: boolean): void => {
    isShown = isText;
    if (texts.at(-1) !== '') texts.push('');
  };
  new Parser({
    onopentagname: (name): void => onTag(!/^(script|style|noscript|title|textarea)$/.test(name)),
    onclosetag: (): void => onTag(true),
    ontext: (text): void => void (isShown && texts.push((texts.pop() ?? '') + text)),
  }).end(html);
  return texts.map((text) => text.trim());
}

/** The saved HTML with the styles that scripts made, or undefined if it says no more than the snapshot. */
export function exploredVersion(saved: string, snapshot: string): string | undefined {
  const known = new Set(textsOf(snapshot));
  const added = textsOf(saved.replace(/<(noscript|template)>.*?<\/\1>/gs, '')).filter((text) => !known.has(text));
  if (added.join('').length < FEWEST_ADDED_CHARS) return undefined;
  const styles = snapshot.slice(0, snapshot.indexOf('</head>')).match(SCRIPT_STYLES) ?? [];
  return saved.replace('</head>', (end) => styles.join('') + end);
}
